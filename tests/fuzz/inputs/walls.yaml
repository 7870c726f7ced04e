#set walls[1].velocity=[0, 1]
dimensions: 2
solver: force
dt: 1e-5
contact: {law: hertz}
materials: {a: {young: 1.0E+7, poisson: 0.25}, b: {young: rigid}}
spheres: [{fill: {min: [0, 0], max: [3, 3]}, count: 3, radius: 0.1}]
walls:
  - {name: floor, plane: {point: [0, 0], normal: [0, 1]}, material: b, from: 0, until: 0.5}
  - cylinder: {point: [0, 0], radius: 5}
    spin: {point: [0, 0], rpm: 11.6}
  - plane: {point: [0, 0], normal: [1, 0]}
    scale: 2
    rotate: {degrees: 30}
    translate: [-1, 0]
    oscillate: {direction: [1, 0], amplitude: 0.1, hertz: 2}
view: {camera: {degrees: [30, 20], zoom: 2, up: y}, cut: [1, 0]}
