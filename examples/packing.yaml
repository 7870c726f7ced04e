# Equal spheres without friction rain into a periodic box, and settle into a random close packing: a fraction of 0.64.
# The floor is paved with fixed spheres, because a flat one would grow a crystal. Units are SI.
# To keep the packing: --final packing.csv
prill: 1
solver: impulse
time: 1.6
gravity: [0, 0, -9.81]
domain: {min: [0, 0, 0], max: [0.16, 0.16, 0.3], boundary: [periodic, periodic, [wall, none]]}

materials:
  beads: {density: 2500, restitution: 0.5, friction: 0, young: 2e7} # young is for --set solver=force

spheres:
  - {fill: {min: [0, 0, 0], max: [0.16, 0.16, 0.02]}, fraction: 0.25, radius: 0.005, fixed: true}
  - {emit: {min: [0, 0, 0.28], max: [0.16, 0.16, 0.36]}, rate: 9000, count: 7500, radius: 0.005, velocity: [0, 0, -1.5]}

probes:
  # Gives the column core_fraction of stats.csv, away from the floor and the top.
  - {name: core, box: {min: [0, 0, 0.05], max: [0.16, 0.16, 0.19]}}

output: {every: 0.05}
view: {colour: force}
