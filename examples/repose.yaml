# A cylinder of sand is lifted, and the run ends by printing the heap's angle of repose. Units are SI.
# For a flatter heap: --set materials.sand.rolling_friction=0.05
prill: 1
gravity: [0, 0, -9.81]
domain: {min: [-0.25, -0.25, 0], max: [0.25, 0.25, 0.4], boundary: [open, open, [wall, none]]}

materials:
  sand: {density: 2600, restitution: 0.3, friction: 0.6, rolling_friction: 0.25}
  glass: {restitution: 0.3, friction: 0.1}

walls:
  - {name: tube, cylinder: {point: [0, 0, 0], radius: 0.045, length: 0.25}, material: glass}

spheres:
  - {fill: {cylinder: {point: [0, 0, 0], radius: 0.045, length: 0.16}}, fraction: 0.45, radius: [0.002, 0.003]}

probes:
  - {name: heap, heap: {point: [0, 0, 0]}}

# Each stage begins where the last ended. One with `until` may end before its duration is over.
stages:
  - {name: settle, duration: 2, until: {speed_below: 2e-3}}
  - {name: lift, duration: 1.6, set: {walls.tube.velocity: [0, 0, 0.04]}, ramp: 0.1}
  - {name: rest, duration: 3, set: {walls.tube.present: false}, until: {speed_below: 2e-3}}

output: {every: 0.05}
view: {colour: layer, camera: {degrees: [-58, 12], target: [0, 0, 0.03], distance: 0.42}}
