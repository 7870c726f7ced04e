# A column of wet sand stands, while the dry one beside it runs out flat. Units are SI.
# With soft grains: --set solver=force --set materials.wet.young=1e6 --set materials.dry.young=1e6
prill: 1
time: 0.3
gravity: [0, 0, -9.81]

# Grains that have touched are joined by a bridge of water, until they are 0.23 mm apart.
contact: {cohesion: liquid}

materials:
  wet: {density: 2600, restitution: 0.3, friction: 0.5, rolling_friction: 0.1,
        surface_tension: 0.072, bridge_volume: 8e-12, wetting_degrees: 17}
  dry: {density: 2600, restitution: 0.3, friction: 0.5, rolling_friction: 0.1,
        surface_tension: 0, bridge_volume: 0}

walls:
  - {name: floor, plane: {point: [0, 0, 0], normal: [0, 0, 1]}, material: wet}

spheres:
  - {fill: {min: [0, 0, 0], max: [0.012, 0.012, 0.02]}, fraction: 0.5, radius: [0.00045, 0.00055], material: wet}
  - {fill: {min: [0.042, 0, 0], max: [0.054, 0.012, 0.02]}, fraction: 0.5, radius: [0.00045, 0.00055], material: dry}

view: {colour: material, camera: {degrees: [-80, 16], target: [0.029, 0.006, 0.004], distance: 0.125}}
