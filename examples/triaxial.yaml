# A triaxial test: sand is packed at 100 kPa, and then shortened while its sides stay at that stress. Units are SI.
# In a run's folder, plot domain_stress_zz and domain_fraction of stats.csv against domain_strain_zz.
prill: 1
solver: force
domain:
  min: [0, 0, 0]
  max: [0.028, 0.028, 0.036]
  boundary: periodic
  # Each side moves until the spheres push back with this stress, at no more than max_rate.
  deform: {xx: {stress: 1e5}, yy: {stress: 1e5}, zz: {stress: 1e5}, max_rate: 20}

materials:
  # With little friction the sample packs densely.
  sand: {density: 2650, young: 1e8, poisson: 0.25, restitution: 0.5, friction: 0.05}

spheres:
  - {fill: {min: [0, 0, 0], max: [0.028, 0.028, 0.036]}, fraction: 0.45, radius: [0.0008, 0.0012]}

stages:
  - {name: pack, duration: 0.015}
  - {name: load, duration: 0.1, set: {materials.sand.friction: 0.5, domain.deform.zz: {rate: -2}}}

output: {every: 0.002}
view: {colour: force, chains: true, chain_range: [0.7, 2.4], camera: [-60, 15]}
