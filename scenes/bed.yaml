# 131,072 soft spheres at rest on an 80 x 80 floor: 4 x 4 copies of a settled tile.
prill: 1
solver: force
dt: 5e-4
steps: 2000
gravity: [0, 0, -1]

domain:
  min: [0, 0, 0]
  max: [80, 80, 40]
  boundary: [periodic, periodic, [wall, none]]

contact: {law: hooke, stiffness: 20000, damping: 50}

materials:
  grain: {density: 1.909859, friction: 0.5}

spheres:
  # `scripts/make-tile bed` makes the file.
  - {file: tiles/bed.csv, box: {min: [0, 0, 0], max: [20, 20, 40]}, replicate: [4, 4, 1]}
