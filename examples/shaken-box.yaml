# The Brazil nut effect: a large sphere starts at the bottom of a shaken box, and rises through the small ones.
# The floor and the sides move together, with a peak acceleration of 3 g. Units are SI.
prill: 1
time: 3
gravity: [0, 0, -9.81]
domain: {min: [0, 0, 0], max: [0.12, 0.05, 0.2], boundary: [none, periodic, none]}

materials:
  oats: {density: 1200, restitution: 0.4, friction: 0.6}
  nut: {density: 1200, restitution: 0.4, friction: 0.6}

walls:
  - name: floor
    plane: {point: [0, 0, 0], normal: [0, 0, 1]}
    # `&shaking` names this value, and `*shaking` repeats it.
    oscillate: &shaking {direction: [0, 0, 1], amplitude: 0.0116, hertz: 8}
  - {name: left, plane: {point: [0, 0, 0], normal: [1, 0, 0]}, oscillate: *shaking}
  - {name: right, plane: {point: [0.12, 0, 0], normal: [-1, 0, 0]}, oscillate: *shaking}

spheres:
  - {position: [0.06, 0.025, 0.012], radius: 0.012, material: nut}
  # A fill avoids the walls and the spheres that are listed before it.
  - {fill: {min: [0, 0, 0], max: [0.12, 0.05, 0.1]}, fraction: 0.48, radius: [0.0024, 0.003]}

output: {every: 0.125}
view: {colour: material, cut: [0, -1, 0], camera: [-78, 14]}
