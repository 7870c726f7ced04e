# Glass beads drop into a box and come to rest. This is the scene to start from.
# Any consistent units will do; these are metres, kilograms and seconds.
prill: 1               # the version of the format
solver: impulse        # rigid spheres; `force` makes them soft, and then uses `young`
dt: auto               # `prill check` shows the step that this gives
time: 0.6              # when the run ends
gravity: [0, 0, -9.81]

domain:
  min: [0, 0, 0]
  max: [0.1, 0.1, 0.2]
  boundary: [wall, wall, [wall, none]] # x, y, and the bottom and top of z; also periodic and open

materials:             # the first is the default, for spheres and for walls
  glass:
    density: 2500
    restitution: 0.5   # the share of its speed that a bounce returns
    friction: 0.4
    young: 1e7         # far below that of real glass, to allow a longer step

spheres:
  - fill: {min: [0, 0, 0.05], max: [0.1, 0.1, 0.2]} # a region; they are placed at random, without overlap
    count: 1000
    radius: 0.004      # or a range, such as [0.003, 0.005]

output: {every: 0.02}  # the time between the frames and the rows of statistics in a run's folder
view: {colour: speed, range: [0, 1.5]}
