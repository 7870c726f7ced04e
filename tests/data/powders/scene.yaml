# Three spheres that never meet. One hangs from a hot ceiling by its adhesion, one settles through a fluid, and a force
# of the scene's own holds the last against most of its weight.
prill: 1
solver: force
dt: 1e-3
gravity: [0, 0, -1]
contact: {cohesion: jkr}
fluid: {density: 0, viscosity: 0.5, drag: stokes}
materials:
  grain: &grain {density: 1.909859, young: 1e4, restitution: 0.3, work_of_adhesion: 2, conductivity: 1, heat_capacity: 1}
  light: *grain
forces:
  - {source: lift.cl, on: [light]}
walls:
  - {name: ceiling, plane: {point: [0, 0, 0], normal: [0, 0, -1]}, material: grain, temperature: 400}
spheres:
  - {position: [0, 0, -0.499], radius: 0.5, material: grain, temperature: 300}
  - {position: [2, 0, -1], radius: 0.5, material: grain, temperature: 310}
  - {position: [4, 0, -1], radius: 0.5, material: light, temperature: 320}
