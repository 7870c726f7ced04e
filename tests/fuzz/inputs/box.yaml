#set materials.glass.friction=0.4
prill: 1
solver: impulse
dt: auto
time: 2.0
seed: 3
gravity: [0, 0, -9.81]
domain: {min: [0, 0, 0], max: [9, 9, 9], boundary: [periodic, open, [wall, none]], material: steel}
materials:
  glass: &first {density: 2500, restitution: 0.9, friction: 0.3, rolling_friction: 0}
  steel: *first
pairs:
  - {between: [glass, steel], restitution: 0.7}
spheres:
  - {position: [1, 1, 1], radius: 0.1, velocity: [1, 0, 0], spin: [0, 0, 1], acceleration: [0, 1, 0], mass: 2, fixed: false}
  - {fill: {min: [0, 0, 0], max: [4, 4, 4]}, count: 5, radius: [0.1, 0.2], random_speed: 1, material: steel}
output: {every: 0.01, frames: vtp, contacts: true, checkpoint_every: 0.5}
