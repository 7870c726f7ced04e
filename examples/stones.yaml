# Angular stones and spheres of the same rock are poured side by side. The stones interlock, and stand far steeper.
# Units are SI.
prill: 1
solver: force # clumps need it
time: 2.4
gravity: [0, 0, -9.81]
# Those that roll beyond the sides are removed.
domain: {min: [-0.45, -0.3, 0], max: [0.55, 0.3, 0.2], boundary: [open, open, [wall, none]]}

materials:
  # Far softer than real rock, so that the steps can be long.
  rock: {density: 2650, young: 3e6, poisson: 0.25, restitution: 0.3, friction: 0.6, rolling_friction: 0.05}

# A template is spheres that move as one body: x, y, z and radius, here in millimetres.
clumps:
  stone:
    scale: 0.001
    spheres: [[0, 0, 0, 6.3], [6.9, 0.9, 0.6, 4.8], [-4.2, 5.4, -0.6, 4.5], [-3.9, -5.1, 0.9, 4.2], [0.6, 0.9, 5.4, 3.9]]

spheres:
  # Each stone is turned at random. The rate counts stones, not their spheres.
  - emit: {cylinder: {point: [-0.2, 0, 0.1], radius: 0.045, length: 0.06}}
    clump: stone
    size: [0.8, 1.2]
    rate: 330
    until: 1.8
    velocity: [0, 0, -0.3]
  # These have the volumes of the stones.
  - emit: {cylinder: {point: [0.22, 0, 0.1], radius: 0.045, length: 0.06}}
    radius: [0.0062, 0.0094]
    rate: 330
    until: 1.8
    velocity: [0, 0, -0.3]

output: {every: 0.05}
view: {colour: clump, camera: {degrees: [-90, 10], target: [0.035, 0, 0.03], distance: 1.3}}
