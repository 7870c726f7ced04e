# Steady shear under a constant pressure, with no walls. Lengths are in diameters, and masses in those of a sphere.
# The inertial number is the rate here, 0.1. The bulk friction is -domain_stress_xz / domain_stress_zz in stats.csv.
prill: 1
time: 80
solver: force
contact: {law: hooke, stiffness: 1e4}
domain:
  min: [0, 0, 0]
  max: [12, 12, 14]
  boundary: periodic
  # The velocity along x grows with z at this rate, and the height follows the stress.
  deform: {xz: {rate: 0.1}, zz: {stress: 1}}

materials:
  grain: {density: 1.91, restitution: 0.7, friction: 0.5}

spheres:
  - {fill: {min: [0, 0, 0], max: [12, 12, 14]}, fraction: 0.5, radius: [0.45, 0.55]}

output: {every: 0.5}
view: {colour: vx, camera: [-80, 10]}
