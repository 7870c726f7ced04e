# Bodies that never meet: a dimer that precesses, a bonded pair that vibrates, a pair that breaks, and emitted clumps.
prill: 1
solver: force
dt: 0.002
contact: {law: hooke, stiffness: 1e3}
materials:
  grain: {density: 1.909859}
  stone: {density: 2}
clumps:
  dimer: {spheres: [[0, 0, -0.5, 1], [0, 0, 0.5, 1]]}
  corner: {mesh: corner.obj, count: 2}
spheres:
  - {clump: dimer, material: stone, position: [0, 0, 0], spin: [1, 0, 2]}
  - {position: [10, 0, 0], radius: 0.5, velocity: [-0.1, 0, 0]}
  - {position: [11, 0, 0], radius: 0.5, velocity: [0.1, 0, 0]}
  - {position: [10, -9, 0], radius: 0.5, velocity: [-2, 0, 0]}
  - {position: [11, -9, 0], radius: 0.5, velocity: [2, 0, 0]}
  - {emit: {min: [0, 20, 0], max: [20, 40, 20]}, clump: corner, material: stone, size: [0.8, 1.2], rate: 4, until: 2}
bonds:
  - {between: [grain, grain], young: 100, gap: 0.01, tensile_strength: 5}
