# At one step a frame the ball passes through the table, and ends on the floor.
scene:
  ground: true
  bodies:
    - {name: top, type: static, position: [0, 0, 0.7], cylinder: [0.5, 0.01]}
    - {name: ball, sphere: 0.02, position: [0.2, 0, 3.95]}
  metrics:
    penetration_mm: {kind: penetration, from: 1.5}
    z_m: {kind: height, body: ball}
set: {substeps: 1}
limits: {penetration_mm: {max: 1}}
