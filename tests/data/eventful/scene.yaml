# A little of everything that a checkpoint must hold, far from the origin along y. It serves both solvers.
# version-1.h5 is this scene under the force solver at step 437, and must never be written again.
prill: 1
dt: 0.004
steps: 1000
seed: 7
gravity: [0, 0, -10]

domain:
  min: [0, 100000, 0]
  max: [6.1, 100006, 9]
  boundary: [periodic, [wall, open], [wall, none]]
  material: steel

contact: {law: hooke, stiffness: 3000}
materials:
  grain: {density: 1.909859, restitution: 0.5, friction: 0.5, rolling_friction: 0.05}
  steel: {density: 6, restitution: 0.7, friction: 0.3}
pairs:
  - {between: [grain, steel], friction: 0.4}

walls:
  - {name: paddle, mesh: paddle.obj, translate: [3, 100003, 0], material: steel,
     spin: {axis: [0, 0, 1], point: [3, 100003, 0], rpm: 10}}
  - {name: lid, plane: {point: [0, 0, 8.5], normal: [0, 0, -1]}, until: 3,
     oscillate: {direction: [0, 0, 1], amplitude: 0.1, hertz: 1}}

spheres:
  - {position: [1, 100005.9, 6], radius: 1.2, velocity: [0, 3, 0], material: steel}
  - {position: [0.5, 100000.6, 0.5], radius: 0.5, fixed: true, material: steel}
  - {position: [5.5, 100000.5, 7.5], radius: 0.3, velocity: [3e-11, 0, 0], acceleration: [0, 0, 10]} # it creeps
  - {fill: {min: [0, 100000, 0], max: [6.1, 100006, 4]}, count: 110, radius: [0.35, 0.5], random_speed: 1}
  - {emit: {min: [1, 100001, 6], max: [5, 100004, 8]}, rate: 12, radius: [0.3, 0.4], velocity: [1, 0, -2], from: 0.5}

probes:
  - {name: core, box: {min: [1, 100001, 0], max: [5, 100005, 2]}}
  - {name: shelf, plane: {point: [0, 0, 4.5], normal: [0, 0, -1]}}

rules:
  - {source: pulse.cl, between: [grain, grain], range: 0.1, parameters: {strength: 0.5, hertz: 0.7}}

output: {every: 0.4, frames: csv, checkpoint_every: 1}
