# Reaches every branch of the solver. The bit-identity tests and scripts/gpu-check run it.
scene: jumble.yaml
set: {worlds: 3, jitter_xy: 0.005, jitter_yaw: 0.2, seed: 7, iterations: 6}
gate: none
variants:
  - grid: {relaxation: [1, 1.5], cfm: [0, 0.1]}
  - grid: {contact_friction_gap_max: [0, -0.001]}
  - set: {contact_regularization: 0.1, contact_gap_gate: 0.01, contact_speculative_scale: 0.8}
  - set: {params.tilt: 0, material.mu: 0.1, bodies.brick.density: 9000, enable_restitution: false}
  - set: {free_body_constraint_max: 40}
  - set: {relaxation: 1e6}
  - set: {friction_anchor_beta: 0}
    grid: {contact_warmstart: [false, true]}
  - set: {contact_warmstart: true, contact_warmstart_decay: 0.9, velocity_iterations: 2}
  - set: {nesterov_momentum: true, contact_friction_position_iterations: 3, velocity_iterations: 4}
  - grid: {contact_order: [by_pair, shuffled]}
  - set: {collide_every: 3, contact_shared_anchor: true, friction_combine: min, restitution_combine: max}
