# A column of 200,000 glass beads collapses along a tank. Units are SI.
prill: 1
time: 0.5
gravity: [0, 0, -9.81]

domain:
  min: [0, 0, 0]
  max: [3, 0.8, 1]

materials:
  glass: {density: 2500, restitution: 0.5, friction: 0.3}

spheres:
  - {fill: {min: [0, 0, 0], max: [0.6, 0.8, 0.5]}, count: 200000, radius: [0.0047, 0.0053], random_speed: 0.05}
