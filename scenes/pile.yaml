# 131,072 frictional spheres at rest on an 80 x 80 floor, about 19 diameters deep: 4 x 4 copies of a settled tile.
# The tile holds no forces, so the pile shivers for the first few time units as it takes up its weight again.
prill: 1
dt: 0.03
steps: 600
gravity: [0, 0, -1]

domain:
  min: [0, 0, 0]
  max: [80, 80, 40]
  boundary: [periodic, periodic, [wall, none]]

materials:
  grain: {density: 1.909859, restitution: 0.5, friction: 0.5}

spheres:
  # `scripts/make-tile pile` makes the file.
  - {file: tiles/pile.csv, box: {min: [0, 0, 0], max: [20, 20, 40]}, replicate: [4, 4, 1]}
