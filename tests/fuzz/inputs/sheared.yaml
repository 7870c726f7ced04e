dt: 0.01
steps: 3
domain: {min: [0, 0, 0], max: [4, 4, 4], boundary: periodic, tilt: [0, 1, 0], deform: {xz: {rate: 1}, zz: {stress: 1}}}
spheres: [{position: [1, 1, 0.4], radius: 0.5}, {position: [2, 1, 3.5], radius: 0.5}]
