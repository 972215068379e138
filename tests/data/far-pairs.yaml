# Shots, bounces, overlap and a tight row budget, so that what a step leaves out sometimes matters.
scene:
  params: {speed: 0, lift: 0}
  duration: 1
  ground: true
  material: {restitution: 0.6}
  bodies:
    - {name: box, repeat: {i: 5}, box: [0.05, 0.05, 0.05], position: [0, 0, 0.05 + i * (0.1 + lift)]}
    - {name: pea, repeat: {i: 3}, sphere: 0.01, position: [0.062 + 0.03 * i, 0, 0.01]}
    - {name: shot, sphere: 0.04, mass: 50, position: [-0.8, 0, 0.05], velocity: [speed, 0, 0]}
set: {worlds: 3, jitter_xy: 0.002, jitter_yaw: 0.1}
grid: {params.speed: [0, 3, 60], params.lift: [0, -0.04]}
variants:
  - {label: plain}
  - {set: {contact_warmstart: true, relaxation: 1.8}}
  - {set: {nesterov_momentum: true, velocity_iterations: 2}}
  - {set: {contact_speculative_scale: 0.02, baumgarte: 1}}
  - {set: {contact_compliance: true, enable_restitution: false, friction_anchor_beta: 0}}
  - {set: {free_body_constraint_max: 100}}
gate: none
