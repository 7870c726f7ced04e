# A steel ball skims into a shallow, loose bed of glass beads and throws up a wave of them. Units are SI.
prill: 1
dt: 1.5e-4
time: 0.06
gravity: [0, 0, -9.81]

materials:
  glass: {density: 2500, restitution: 0.8, friction: 0.1}
  steel: {density: 7800, restitution: 0.2, friction: 0.1}

walls:
  - {name: floor, plane: {point: [0, 0, 0], normal: [0, 0, 1]}}

spheres:
  - {position: [-0.32, 0, 0.21], radius: 0.1, velocity: [9, 0, -4], material: steel}
  - {fill: {min: [-0.5, -0.45, 0], max: [0.6, 0.45, 0.1]}, fraction: 0.48, radius: [0.0038, 0.0062]}

view:
  # In a window, the key p prints the present view.
  camera: {degrees: [-138, 27], target: [0.06, 0, 0.115], distance: 1.28}
  range: [0, 7]
  dark: true
