# A bed on a belt, between a servo and a fixed end, under a lid with mass and around a hinged flap. It serves both solvers.
prill: 1
solver: force
dt: 0.002
gravity: [0, 0, -1]
domain: {min: [0, 0, 0], max: [8, 4, 9], boundary: [none, periodic, none]}
contact: {law: hooke, stiffness: 3000}
materials:
  grain: {density: 1.909859, restitution: 0.5, friction: 0.4}

walls:
  - {name: belt, plane: {point: [0, 0, 0], normal: [0, 0, 1]}, surface_velocity: [0, 1, 0], wear: {archard: 1e-3}}
  - {name: ram, plane: {point: [0, 0, 0], normal: [1, 0, 0]}, servo: {direction: [1, 0, 0], force: 60, max_speed: 0.5}}
  - {name: lid, plane: {point: [0, 0, 4], normal: [0, 0, -1]}, mass: 100, free: [z]}
  - {name: flap, mesh: flap.obj, mass: 4, inertia: [9, 9, 9], pivot: [3, 0, 1], free: [turn_y],
     wear: {archard: 1e-3, finnie: 1e-3}}
  - {name: end, plane: {point: [8, 0, 0], normal: [-1, 0, 0]}}

spheres:
  - {fill: {min: [0, 0, 0], max: [8, 4, 4]}, count: 120, radius: [0.35, 0.5], random_speed: 1}

probes:
  - {name: field, grid: {min: [0, 0, 0], max: [8, 4, 4], cells: [2, 1, 2]}}

stages:
  - {name: slow, duration: 0.9}
  - {name: faster, duration: 20, set: {walls.belt.surface_velocity: [0, 2, 0]}, ramp: 0.5}
