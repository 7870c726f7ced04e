# A belt carries ore to a chute, which it wears. Units are SI.
# In a run's folder, stats.csv has the mass that has been delivered, the belt's power and the volume worn from the chute.
prill: 1
time: 4
gravity: [0, 0, -9.81]
domain: {min: [-0.8, -0.2, -0.6], max: [0.5, 0.2, 0.2], boundary: open}

materials:
  ore: {density: 3000, restitution: 0.3, friction: 0.6, rolling_friction: 0.15}
  rubber: {restitution: 0.2, friction: 0.8, rolling_friction: 0.4}
  steel: {restitution: 0.4, friction: 0.35, rolling_friction: 0.05}

walls:
  # The surface moves, and the shape stays.
  - {name: belt, mesh: meshes/belt.obj, surface_velocity: [1, 0, 0], material: rubber, power: true}
  - name: chute
    mesh: meshes/chute.obj
    rotate: {axis: [0, 1, 0], degrees: -35}
    translate: [-0.05, 0, -0.42]
    material: steel
    # Each is the volume worn for a joule: by sliding, and by impacts.
    wear: {archard: 1e-12, finnie: 1e-12}

spheres:
  - {emit: {min: [-0.65, -0.05, 0.04], max: [-0.53, 0.05, 0.12]}, mass_rate: 3, velocity: [0.5, 0, -0.5], radius: [0.003, 0.005]}

probes:
  - {name: delivered, plane: {point: [0, 0, -0.06], normal: [0, 0, -1]}}

output: {every: 0.05, wall_loads: true}
view: {colour: speed, wall_colour: wear, camera: {degrees: [-130, 28], target: [-0.2, 0, -0.2], distance: 1.85}}
