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
  - {label: machine, scene: machine.yaml}
  - {scene: machine.yaml, grid: {joints.leg.ke: [0, 500], bodies.torso.mass: [0.2, 30]}}
  - {scene: machine.yaml, set: {articulation_constraint_max: 12}}
  - {scene: machine.yaml, set: {joints.bob.force: 1e12}}
  - scene: machine.yaml
    set: {drive_mode: rows, enable_joint_limits: true, enable_joint_velocity_limits: true, enable_joint_friction: true,
          velocity_iterations: 2, velocity_drive_mode: active}
    grid: {"joints.leg.ke, joints.leg.kd, joint_limit_activation_gap": [[20, 0.5, 0.05], [0, 0, 1]]}
  - scene: machine.yaml
    set: {enable_bilateral_preelimination: true, enable_joint_velocity_limits: true, nesterov_momentum: true, contact_warmstart: true}
  - {scene: machine.yaml, set: {row_schedule: contact_then_internal, enable_joint_limits: true, collide_every: 2, friction_anchor_beta: 0}}
