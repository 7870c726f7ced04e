# A column of sand stands, held by a pair force of one's own. Units are SI.
# The rule has no memory and does not act on walls; wet-sand.yaml has the built-in bridges, which have both.
# Compare with: --set 'rules=[]'
prill: 1
solver: force
time: 0.1
gravity: [0, 0, -9.81]

materials:
  # Far softer than real sand, to allow a longer step.
  sand: {density: 2600, young: 1e6, restitution: 0.3, friction: 0.5, rolling_friction: 0.1}

walls:
  - {name: floor, plane: {point: [0, 0, 0], normal: [0, 0, 1]}}

spheres:
  - {fill: {min: [0, 0, 0], max: [0.012, 0.012, 0.02]}, fraction: 0.5, radius: [0.00045, 0.00055]}

rules:
  # A pair force in a few lines of OpenCL C. It acts across gaps up to `range`, and sees the parameters as constants.
  - source: rules/cohesion.cl
    range: 0.0002
    parameters: {surface_tension: 0.072, contact_angle: 0.3, bridge_volume: 8e-12}
