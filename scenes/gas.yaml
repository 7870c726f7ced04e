# An elastic hard-sphere gas: 262,144 spheres of diameter and mass 1, at packing fraction 0.3 and kT = 1.
prill: 1
dt: 0.03
steps: 1000

domain:
  min: [0, 0, 0]
  max: &corner [77.055876204, 77.055876204, 77.055876204]
  boundary: periodic

materials:
  elastic: {restitution: 1, friction: 0}

spheres:
  # The root mean square speed is the square root of 3 kT / m.
  - {fill: {min: [0, 0, 0], max: *corner}, count: 262144, radius: 0.5, mass: 1, random_speed: 1.7320508075688772}
