# A fine powder arches over the outlet of a wedge hopper, and stays there. Units are SI.
# Without its cohesion it runs out: --set contact.cohesion=none
prill: 1
solver: force
time: 0.07
dt: 3.8e-7   # 8% of the Rayleigh time, and four times what `auto` would take
gravity: [0, 0, -9.81]
# The hopper is a slice, six grains thick, of a long one.
domain: {min: [-1e-3, 0, -6e-4], max: [1e-3, 3.2e-4, 3e-3], boundary: [none, periodic, [open, none]]}

contact: {cohesion: jkr}

# `prill check` gives the Bond number. The modulus is far below that of a real powder, to lengthen the step.
materials:
  powder: {density: 1500, young: 1e6, restitution: 0.4, friction: 0.5, rolling_friction: 0.1, work_of_adhesion: 3e-4}
  steel: {young: rigid, restitution: 0.4, friction: 0.3, rolling_friction: 0.1, work_of_adhesion: 1e-5}

walls:
  # The outlet is eight grains wide.
  - {name: hopper, mesh: meshes/wedge.obj, scale: 0.001, material: steel}
  - {name: gate, plane: {point: [0, 0, 0], normal: [0, 0, 1]}, material: steel, until: 0.024}

spheres:
  - {fill: {min: [-1e-3, 0, 1.2e-3], max: [1e-3, 3.2e-4, 2.8e-3]}, fraction: 0.25, radius: [2.25e-5, 2.75e-5]}

probes:
  - {name: outlet, plane: {point: [0, 0, -1e-4], normal: [0, 0, -1]}}

output: {every: 0.002}
view: {colour: speed, range: [0, 0.15], camera: [-90, 5]}
