# Angular stones and spheres of the same rock are poured side by side. The stones interlock, and stand far steeper.
# Units are SI.
prill: 1
solver: force # clumps need it
time: 2.6
gravity: [0, 0, -9.81]
# Those that roll beyond the sides are removed.
domain: {min: [-0.3, -0.2, 0], max: [0.4, 0.2, 0.2], boundary: [open, open, [wall, none]]}

materials:
  # Far softer than real rock, so that the steps can be long.
  rock: {density: 2650, young: 1e7, poisson: 0.25, restitution: 0.2, friction: 0.6, rolling_friction: 0.05}

# A template is spheres that move as one body: x, y, z and radius, here in millimetres.
clumps:
  stone:
    scale: 0.001
    spheres: [[0, 0, 0, 4.2], [4.6, 0.6, 0.4, 3.2], [-2.8, 3.6, -0.4, 3], [-2.6, -3.4, 0.6, 2.8], [0.4, 0.6, 3.6, 2.4]]

spheres:
  # Each stone is turned at random. The rate counts stones, not their spheres.
  - emit: {cylinder: {point: [-0.13, 0, 0.075], radius: 0.022, length: 0.05}}
    clump: stone
    size: [0.8, 1.2]
    rate: 400
    until: 2
    velocity: [0, 0, -0.3]
  # These have the volumes of the stones.
  - emit: {cylinder: {point: [0.15, 0, 0.075], radius: 0.022, length: 0.05}}
    radius: [0.004, 0.006]
    rate: 400
    until: 2
    velocity: [0, 0, -0.3]

output: {every: 0.05}
view: {colour: clump, camera: {degrees: [-90, 12], target: [0.03, 0, 0.02], distance: 0.75}}
