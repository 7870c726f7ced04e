# Two layers of pellets are stirred by a pair of blades. Units are SI.
# In a run's folder, mix_lacey in stats.csv goes from 0 to 1 as they mix, and blades_power is what that takes, in watts.
prill: 1
gravity: [0, 0, -9.81]

materials:
  white: &pellet {density: 1200, restitution: 0.4, friction: 0.4, rolling_friction: 0.02}
  red: *pellet
  steel: {restitution: 0.4, friction: 0.3}

walls:
  - {name: floor, plane: {point: [0, 0, 0], normal: [0, 0, 1]}, material: steel}
  - {name: bowl, cylinder: {point: [0, 0, 0], radius: 0.08, length: 0.12}, material: steel}
  - {name: blades, mesh: meshes/impeller.obj, spin: {rpm: 0}, material: steel, power: true}

spheres:
  - {fill: {cylinder: {point: [0, 0, 0], radius: 0.08, length: 0.04}}, fraction: 0.4, radius: [0.003, 0.0035], material: white}
  - {fill: {cylinder: {point: [0, 0, 0.04], radius: 0.08, length: 0.04}}, fraction: 0.4, radius: [0.003, 0.0035], material: red}

probes:
  - {name: mix, mixing: {between: [white, red], cell: 0.0135}}

stages:
  - {name: settle, duration: 1, until: {speed_below: 2e-3}}
  - {name: stir, duration: 10, set: {walls.blades.spin.rpm: 90}, ramp: 0.2, until: {column: mix_lacey, above: 0.9}}

output: {every: 0.05}
view: {colour: material, camera: [-60, 35]}
