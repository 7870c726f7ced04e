# Grain and husks fall together through a cross wind, which carries the husks over a divider. Units are SI.
# For a poorer split: --set fluid.velocity.0=1.5
prill: 1
time: 2.5
gravity: [0, 0, -9.81]
# Air. It is the same everywhere: neither the walls nor the spheres shelter anything from it.
fluid: {density: 1.2, viscosity: 1.8e-5, velocity: [3, 0, 0]}
domain: {min: [-0.06, -0.025, 0], max: [0.4, 0.025, 0.45], boundary: [wall, periodic, [wall, none]]}

materials:
  grain: {density: 1300, restitution: 0.2, friction: 0.5, rolling_friction: 0.2}
  husk: {density: 150, restitution: 0.1, friction: 0.7, rolling_friction: 0.3}

walls:
  - {name: divider, cylinder: {point: [0.1, 0, 0.03], axis: [0, 1, 0], radius: 0.03, length: 0.05}}

spheres:
  - emit: &spout {min: [-0.015, -0.025, 0.36], max: [0.015, 0.025, 0.4]}
    material: grain
    radius: [0.002, 0.0026]
    rate: 900
    until: 3
  - {emit: *spout, material: husk, radius: [0.0018, 0.0026], rate: 900, until: 3}

output: {every: 0.02}
view: {colour: material, camera: [-90, 5]}
