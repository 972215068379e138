# A peg of 20 mm is pressed at a hole of 20.5 mm. It starts off centre and askew, so the chamfer must guide it.
params: {offset: 1.5 * mm, tilt: 2 * deg}
duration: 1
material: {mu: 0.3}
bodies:
  - {name: socket, type: static, mesh: socket.obj}
  - {name: peg, mesh: peg.obj, density: 7800, position: [offset, 0, 0.042], rpy: [tilt, 0, 0],
     force: [0, 0, -1], linear_damping: 20, angular_damping: 20}
metrics:
  # The hole is 35 mm deep.
  depth_mm: {kind: expression, body: peg, value: 1000 * (0.04 - z), unit: mm}
  penetration_mm: {kind: penetration}
