# A kinematic paddle sweeps ten cubes outwards.
scene:
  duration: 5
  material: {mu: 0.5, density: 300}
  ground: true
  bodies:
    - {name: paddle, type: kinematic, box: [0.42, 0.015, 0.04], position: [0, 0, 0.05], angular_velocity: [0, 0, 1.2], mu: 1}
    - name: cube
      repeat: {k: 10}
      box: [0.03, 0.03, 0.03]
      position: [0.32 * cos(pi * (k + 0.5) / 5), 0.32 * sin(pi * (k + 0.5) / 5), 0.03]
  metrics:
    paddle_sine: {kind: expression, body: paddle, value: 2 * qz * qw}
    farthest_m: {kind: expression, body: cube, value: "hypot(x, y)", across: max}
set: {control_hz: 30, sample_hz: 30}
limits:
  paddle_sine: {min: sin(6) - 1e-4, max: sin(6) + 1e-4}
  farthest_m: {min: 0.38, max: 0.5}
