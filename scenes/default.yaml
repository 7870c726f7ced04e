# A steel ball strikes a loose bed of 200,000 glass beads and throws up a crown of them. Units are SI.
prill: 1
dt: 1e-4
time: 0.045
gravity: [0, 0, -9.81]

domain:
  min: [-0.5, -0.5, 0]
  max: [0.5, 0.5, 1]
  boundary: [none, none, [wall, none]]

materials:
  glass: {density: 2500, restitution: 0.9, friction: 0.1}
  steel: {density: 7800, restitution: 0.9, friction: 0.1}

spheres:
  - {position: [0, 0, 0.3], radius: 0.12, velocity: [0, 0, -12], material: steel}
  - {fill: {min: [-0.6, -0.6, 0], max: [0.6, 0.6, 0.18]}, count: 200000, radius: [0.0047, 0.0053]}

view:
  camera: {degrees: [-64, 27], target: [0, 0, 0.13], distance: 1.8}
  range: [0, 4]
  dark: true
