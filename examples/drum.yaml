# A slice of a turning drum, a third full. The bed is carried up the wall and flows down its own surface. Units are SI.
# For grains that fly: --set walls.0.spin.rpm=70
prill: 1
time: 4
gravity: [0, 0, -9.81]
# The slice repeats along y, so the drum has no ends.
domain: {min: [-0.15, 0, -0.15], max: [0.15, 0.05, 0.15], boundary: [none, periodic, none]}

materials:
  pellets: {density: 1400, restitution: 0.5, friction: 0.6, rolling_friction: 0.05}
  # A rough lining stands in for lifters.
  liner: {restitution: 0.5, friction: 1, rolling_friction: 0.8}

walls:
  - name: drum
    # With no length, the tube is endless.
    cylinder: {point: [0, 0, 0], axis: [0, 1, 0], radius: 0.15}
    spin: {axis: [0, 1, 0], point: [0, 0, 0], rpm: 20}
    material: liner

spheres:
  - fill: {cylinder: {point: [0, 0, 0], axis: [0, 1, 0], radius: 0.15, length: 0.05}}
    fraction: 0.2
    radius: [0.0027, 0.0033]

output: {every: 0.04}
view: {colour: speed, range: [0, 0.9], camera: [-78, 10]}
