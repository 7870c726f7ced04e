materials: {glass: {}, steel: {density: 7800}}
domain: {boundary: periodic}
spheres:
  - {file: spheres.data, scale: 2, types: {1: glass, 2: steel}, fixed_types: [2], replicate: [2, 1, 2]}
  - {file: frames.dump, format: dump, frame: 0, renumber: true, material: glass, box: {min: [0, 0, 0], max: [1, 1, 1]}}
rules:
  - {source: pull.cl, between: [glass, glass], range: 0.001, symmetric: false, parameters: {strength: 0.02}}
