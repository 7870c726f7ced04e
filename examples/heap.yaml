# Graded gravel is poured on a floor, and builds a cone at its angle of repose. Units are SI.
# For a flatter heap: --set materials.gravel.rolling_friction=0.05
prill: 1
time: 3.5
gravity: [0, 0, -9.81]
# Stones that roll beyond the sides are removed.
domain: {min: [-0.3, -0.3, 0], max: [0.3, 0.3, 0.3], boundary: [open, open, [wall, none]]}

materials:
  gravel: {density: 2650, restitution: 0.2, friction: 0.7, rolling_friction: 0.3}

spheres:
  # An emitter adds spheres during the run: here 1.3 kg a second, for 3 seconds.
  - emit: {cylinder: {point: [0, 0, 0.17], axis: [0, 0, 1], radius: 0.03, length: 0.06}}
    mass_rate: 1.3
    until: 3
    velocity: [0, 0, -0.7]
    # Each row is a diameter, and the share of the mass that passes it.
    radius: {sieve: [[0.0056, 0], [0.008, 0.35], [0.0112, 0.85], [0.016, 1]]}

output: {every: 0.05}
view: {colour: radius, camera: {degrees: [-58, 14], target: [0, 0, 0.07], distance: 0.62}}
