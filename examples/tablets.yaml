# Tablets tumble in a slice of a coating drum, and pass in turn through the spray at the top of the bed. Units are SI.
# For oblong ones: --set spheres.0.clump=caplet
prill: 1
solver: force # clumps need it
time: 2.4
gravity: [0, 0, -9.81]
domain: {min: [-0.06, 0, -0.06], max: [0.06, 0.025, 0.06], boundary: [none, periodic, none]}

materials:
  # Far softer than real tablets, so that the steps can be long.
  core: {density: 1250, young: 1e6, poisson: 0.3, restitution: 0.5, friction: 0.4}
  # A rough lining stands in for baffles.
  liner: {young: 1e6, poisson: 0.3, restitution: 0.5, friction: 1.5}

# Each template is spheres that move as one body: x, y, z and radius, here in millimetres.
clumps:
  round: # 9 mm across, and 4.8 mm thick in the middle
    scale: 0.001
    spheres: [[0, 0, 0, 2.4], [2.6, 0, 0, 1.9], [1.838, 1.838, 0, 1.9], [0, 2.6, 0, 1.9], [-1.838, 1.838, 0, 1.9],
              [-2.6, 0, 0, 1.9], [-1.838, -1.838, 0, 1.9], [0, -2.6, 0, 1.9], [1.838, -1.838, 0, 1.9]]
  caplet: # 12 mm long
    scale: 0.001
    spheres: [[-3.6, 0, 0, 2.4], [-1.8, 0, 0, 2.4], [0, 0, 0, 2.4], [1.8, 0, 0, 2.4], [3.6, 0, 0, 2.4]]

walls:
  - name: drum
    cylinder: {point: [0, 0, 0], axis: [0, 1, 0], radius: 0.06}
    spin: {axis: [0, 1, 0], point: [0, 0, 0], rpm: 25}
    material: liner

spheres:
  # The tablets are turned at random, and the fraction counts their own volume.
  - fill: {cylinder: {point: [0, 0, 0], axis: [0, 1, 0], radius: 0.06, length: 0.025}}
    clump: round
    fraction: 0.18

# In stats.csv, spray_fraction says how full the spray's zone is.
probes:
  - {name: spray, box: {min: [-0.035, 0, -0.012], max: [-0.01, 0.025, 0.01]}}

output: {every: 0.04}
view: {colour: clump, camera: [-72, 14]}
