dt: 0.01
gravity: [0, 0, -1]
walls:
  - {name: flap, mesh: square.obj, mass: 1, inertia: [1, 1, 1], pivot: [0, 0, 0], free: [turn_y], wear: {archard: 1}}
  - {name: belt, plane: {point: [0, 0, -2], normal: [0, 0, 1]}, surface_velocity: [1, 0, 0], power: true}
  - {name: ram, plane: {point: [-2, 0, 0], normal: [1, 0, 0]}, servo: {direction: [1, 0, 0], force: 1, max_speed: 1}}
spheres: [{position: [0.5, 0.5, 0.2], radius: 0.2}]
probes: [{name: heap, heap: {point: [0, 0, 0]}}, {grid: {min: [0, 0, 0], max: [1, 1, 1], cells: [2, 1, 1]}}]
stages: [{duration: 0.02}, {duration: 1, set: {walls.ram.servo.force: 2}, ramp: 0.5}]
