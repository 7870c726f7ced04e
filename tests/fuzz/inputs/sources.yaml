solver: force
contact: {law: hooke, stiffness: 2e5, tangential_stiffness: 57143, damping: 50, tangential_damping: 25}
steps: 10
spheres:
  - fill: {cylinder: {point: [0, 0, 0], axis: [0, 1, 1], radius: 2, length: 3}}
    fraction: 0.001
    radius: {sieve: [[0.1, 0], [0.2, 0.5], [0.4, 1]]}
  - {emit: {min: [0, 0, 5], max: [1, 1, 6]}, rate: 50, radius: 0.05, from: 0, until: 1, count: 9, every: 0.1}
  - {emit: {min: [0, 0, 7], max: [1, 1, 8]}, mass_rate: 5, radius: 0.05}
probes:
  - {name: core, box: {min: [0, 0, 0], max: [1, 1, 1]}}
  - plane: {point: [0, 0, 0], normal: [0, 0, -1]}
