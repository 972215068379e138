# Published for both modes: the cube slides 404 mm, and the ball ends rolling at 0.84 m/s.
scene:
  duration: 1.5
  material: {mu: 0.5}
  ground: true
  bodies:
    - {name: cube, box: [0.05, 0.05, 0.05], position: [-0.6, -0.15, 0.05], velocity: [2, 0, 0]}
    - {name: ball, sphere: 0.05, position: [-0.6, 0.15, 0.05], angular_velocity: [0, 60, 0]}
  metrics:
    slide_mm: {kind: expression, body: cube, value: 1000 * (x - x0)}
    ball_v: {kind: expression, body: ball, value: vx}
set: {control_hz: 30, sample_hz: 30, friction_anchor_beta: 0}
grid: {friction_mode: [fixed_normal, coulomb_newton]}
limits: {slide_mm: {min: 403.5, max: 404.5}, ball_v: {min: 0.835, max: 0.845}}
