# Cold copper shot tumbles in a slice of a hot drum. Each grain warms while the wall carries it up, and then rolls down
# over a core that stays cold. After three turns the drum stops, and the bed soaks for up to ten minutes. Units are SI.
# To see how long a still bed takes: --set walls.0.spin.rpm=0
prill: 1
gravity: [0, 0, -9.81]
domain: {min: [-0.06, 0, -0.06], max: [0.06, 0.01, 0.06], boundary: [none, periodic, none]}

materials:
  # The spheres are rigid. Their modulus only says how wide a contact is under its load, and so how well it conducts.
  copper: {density: 8900, restitution: 0.4, friction: 0.5, rolling_friction: 0.05,
           young: 1.2e11, poisson: 0.34, conductivity: 390, heat_capacity: 385}
  liner: {restitution: 0.4, friction: 1, rolling_friction: 0.8, young: 7e10, conductivity: 200}

walls:
  - name: drum
    cylinder: {point: [0, 0, 0], axis: [0, 1, 0], radius: 0.06}
    spin: {axis: [0, 1, 0], point: [0, 0, 0], rpm: 15}
    material: liner
    temperature: 600

spheres:
  - fill: {cylinder: {point: [0, 0, 0], axis: [0, 1, 0], radius: 0.06, length: 0.01}}
    fraction: 0.22
    radius: [0.0011, 0.0014]
    temperature: 300

stages:
  - {name: tumble, duration: 12}
  - {name: rest, duration: 0.5, set: {walls.drum.spin.rpm: 0}}
  # Nothing moves, so these minutes cost less than the seconds before them.
  - {name: soak, duration: 600, set: {frozen: true}, until: {column: mean_temperature, above: 450}}

output: {every: 2}
view: {colour: temperature, camera: [-78, 10]}
