# A little of everything that the solver handles, tumbling together.
params: {tilt: 0.3}
duration: 0.7
material: {mu: 0.5, gap: 0.02, restitution: 0.3}
ground: true
bodies:
  - {name: ramp, type: static, position: [-0.2, 0, 0.05], rpy: [0, tilt, 0], box: [0.2, 0.3, 0.02]}
  - {name: post, type: static, position: [0.2, 0.1, 0], sphere: 0.06, margin: 0.002}
  - name: brick
    repeat: {i: 2, k: 2}
    position: [0.14 * i - 0.15, 0.01 * k, 0.16 + 0.09 * k]
    rpy: [0.1 * k, tilt * (1 - i), 0.4 * i]
    angular_velocity: [3 * k, 5 * i * k, 0]
    box: [0.06, 0.04, 0.03]
  - name: ball
    repeat: {i: 2}
    position: [0.1, 0.02 * i, 0.08 + 0.1 * i]
    velocity: [-0.5, 0.2, -1]
    sphere: 0.04
    max_depenetration_velocity: 0.5
  - name: stool
    position: [0.05, -0.2, 0.1]
    shapes:
      - {box: [0.08, 0.05, 0.01]}
      - {box: [0.01, 0.05, 0.04], position: [-0.07, 0, -0.05]}
      - {sphere: 0.04, position: [0.06, 0, -0.05], mu: 0.9}
  - {name: tower, repeat: {k: 3}, position: [0.1, 0.3, 0.03 + 0.06 * k], box: [0.03, 0.03, 0.03]}
metrics:
  slip_mm: {kind: slip}
  depth_mm: {kind: penetration}
  force_N: {kind: contact_force, reduce: mean}
  rows: {kind: rows}
