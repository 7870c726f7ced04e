# A core of rock is crushed between two platens. The rock is grains of sand, with bonds for their cement. Units are SI.
# In a run's stats.csv, the stress is top_fz over the core's area, and the strain is 5 times the time.
prill: 1
solver: force
time: 0.0018

materials:
  rock: {density: 2650, young: 2e10, poisson: 0.25, restitution: 0.3, friction: 0.6}
  steel: {young: 2e11, poisson: 0.3, restitution: 0.3, friction: 0.3}

walls:
  - {name: bottom, plane: {point: [0, 0, 0], normal: [0, 0, 1]}, material: steel}
  - {name: top, plane: {point: [0, 0, 0.04], normal: [0, 0, -1]}, material: steel, velocity: [0, 0, -0.2]}

spheres:
  - {fill: {cylinder: {point: [0, 0, 0], radius: 0.01, length: 0.04}}, fraction: 0.56, radius: [0.0006, 0.0009]}

# Each grain is cemented to those within 0.4 mm of it. Once a bond has broken, its two grains meet as any others do.
bonds:
  - {between: [rock, rock], gap: 4e-4, young: 1e10, poisson: 0.25, damping_ratio: 0.3,
     tensile_strength: 1.2e7, shear_strength: 3e7}

output: {every: 2e-5, bonds: true}
view: {colour: fragment, camera: [-60, 10]}
