# Grain settles in a hopper, its gate opens, and it drains at a steady rate. Units are SI.
# In a run's folder, the column outlet_crossed of stats.csv is the mass that has come out.
prill: 1
time: 3
gravity: [0, 0, -9.81]
# Only the bottom face acts: it removes the grain that reaches it.
domain: {min: [-0.1, -0.1, -0.15], max: [0.1, 0.1, 0.3], boundary: [none, none, [open, none]]}

materials:
  grain: {density: 1300, restitution: 0.4, friction: 0.45, rolling_friction: 0.02}
  steel: {restitution: 0.4, friction: 0.2}

walls:
  # Any STL or OBJ file will do. One in millimetres needs `scale: 0.001`.
  - {name: hopper, mesh: meshes/hopper.obj, material: steel}
  # This wall is gone after half a second.
  - {name: gate, plane: {point: [0, 0, -0.02], normal: [0, 0, 1]}, material: steel, until: 0.5}

spheres:
  # `fraction` is the share of the region that the spheres cover; their radii are spread over the range.
  - {fill: {min: [-0.1, -0.1, 0.12], max: [0.1, 0.1, 0.3]}, fraction: 0.45, radius: [0.0035, 0.0045]}

probes:
  # Sums the mass that crosses the plane, along its normal.
  - {name: outlet, plane: {point: [0, 0, -0.02], normal: [0, 0, -1]}}

output: {every: 0.02}
view: {colour: speed, range: [0, 1], cut: [0, -1, 0], camera: [-75, 12]}
