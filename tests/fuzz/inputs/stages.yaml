gravity: [0, 0, -1]
materials: {sand: {friction: 0.2}}
walls: [{name: gate, plane: {point: [0, 0, 0], normal: [0, 0, 1]}, present: false}]
spheres: [{position: [0, 0, 1], radius: 0.5}]
stages:
  - {name: settle, duration: 1, set: {walls.gate.present: true}, until: {speed_below: 1e-3}}
  - {duration: 2, ramp: 1, set: {"gravity[0]": 1, materials.sand: {friction: 0.4}}, until: {column: gate_fz, below: -1}}
