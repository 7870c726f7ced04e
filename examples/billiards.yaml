# The break in a game of pool, in two dimensions. There is no cloth, so only impacts slow the balls. Units are SI.
prill: 1
dimensions: 2
time: 0.6
domain: {min: [0, 0], max: [2.54, 1.27], material: cushion}

materials:
  # The balls differ only in name, which gives each kind a colour. `*resin` repeats the value named `&resin`.
  solids: &resin {density: 1740, restitution: 0.95, friction: 0.06}
  stripes: *resin
  eight: *resin
  cue: *resin
  cushion: {restitution: 0.7, friction: 0.5}

spheres:
  - {position: [0.635, 0.6], radius: &r 0.02858, material: cue, velocity: [8, 0.21]}
  - {position: [1.9050, 0.6350], radius: *r, material: solids}
  - {position: [1.9546, 0.6064], radius: *r, material: stripes}
  - {position: [1.9546, 0.6636], radius: *r, material: solids}
  - {position: [2.0042, 0.5778], radius: *r, material: solids}
  - {position: [2.0042, 0.6350], radius: *r, material: eight}
  - {position: [2.0042, 0.6922], radius: *r, material: stripes}
  - {position: [2.0538, 0.5492], radius: *r, material: stripes}
  - {position: [2.0538, 0.6064], radius: *r, material: solids}
  - {position: [2.0538, 0.6636], radius: *r, material: stripes}
  - {position: [2.0538, 0.7208], radius: *r, material: solids}
  - {position: [2.1034, 0.5206], radius: *r, material: solids}
  - {position: [2.1034, 0.5778], radius: *r, material: stripes}
  - {position: [2.1034, 0.6350], radius: *r, material: stripes}
  - {position: [2.1034, 0.6922], radius: *r, material: solids}
  - {position: [2.1034, 0.7494], radius: *r, material: stripes}

output: {every: 0.005}
view: {colour: material, spin: true, camera: {target: [1.27, 0.635, 0], distance: 4.2}}
