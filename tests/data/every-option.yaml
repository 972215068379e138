# Reaches every branch of the solvers. The bit-identity tests and scripts/gpu-check run it.
scene: jumble.yaml
set: {worlds: 3, jitter_xy: 0.005, jitter_yaw: 0.2, seed: 7}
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
    set: {enable_bilateral_preelimination: true, enable_joint_friction: false, enable_joint_velocity_limits: true, nesterov_momentum: true, contact_warmstart: true}
  - {scene: machine.yaml, set: {row_schedule: contact_then_internal, enable_joint_limits: true, collide_every: 2, friction_anchor_beta: 0}}
  - set: {material.condim: 6, nesterov_momentum: true}
    grid: {free_rigid_rolling_friction: [0, 0.01]}
  - {set: {friction_mode: coulomb_newton}, grid: {contact_friction_gap_max: [-0.0001, 1]}}
  - {set: {contact_compliance: true, enable_restitution: false}, grid: {material.ke: [0, 1e5]}}
  - set: {enable_sleeping: true, sleep_linear_threshold: 0.5, sleep_angular_threshold: 5}
    grid: {sleep_quiet_time: [0.02, 0.2]}
  - scene: machine.yaml
    set: {solve_mode: colored, articulated_contact_response: propagation, update_mass_matrix_interval: 3, enable_sleeping: true}
  - {set: {solver: soft_step, substeps: 2, material.condim: 4}, grid: {contact_hertz: [20, 1000]}}
  - {scene: machine.yaml, set: {solver: soft_step, substeps: 2}, grid: {bodies.torso.mass: [0.2, 30]}}
  - {set: {solver: xpbd, enable_restitution: true, material.condim: 6}, grid: {material.restitution: [0, 0.5], rigid_contact_relaxation: [0.8, 1e9]}}
  - {scene: machine.yaml, set: {solver: xpbd, collide_every: 2}, grid: {joints.leg.ke: [0, 20]}}
  - {set: {solver: semi_implicit, substeps: 32, duration: 0.3}, grid: {material.kd: [5, 1e9]}}
  - scene: machine.yaml
    set: {solver: semi_implicit, substeps: 32, duration: 0.2, material.density: 1e6}
    grid: {joint_attach_kd: [1, 100]}
  - scene: ../../scenes/gripper.yaml
    set: {solver: featherstone, substeps: 48, duration: 0.6, update_mass_matrix_interval: 2}
    grid: {material.kd: [10, 1e9]}
  - {scene: ../../scenes/trough.yaml, set: {duration: 0.6}, grid: {bodies.cone.mu: [0.1, 1]}}
  - {scene: ../../scenes/robot/arm.urdf, set: {duration: 0.6, solver: soft_step}}
  - {scene: meshes.yaml, grid: {solver: [steel, soft_step]}}
  - set: {iterations: 7, baumgarte: 0.4, row_watermark: true, restitution_velocity_threshold: 0.1, contact_friction_scale: 0.7,
          contact_friction_shared_anchor: true, material.condim: 4, free_rigid_torsional_friction: 0.02}
  - set: {enable_sleeping: true, sleep_skip_constraints: false, sleep_linear_threshold: 0.5, sleep_angular_threshold: 5, sleep_quiet_time: 0.05}
  - scene: machine.yaml
    set: {drive_mode: augmented, enable_joint_limits: false, enable_joint_velocity_limits: false, enable_joint_friction: false}
  - scene: machine.yaml
    set: {fuse_joint_velocity_limits: false, velocity_limit_activation_fraction: 0.5, enable_joint_friction: false,
          enable_bilateral_preelimination: true, bilateral_preelimination_include_mimics: false}
  - scene: machine.yaml
    set: {solver: soft_step, substeps: 2, inner_steps: 3, iterations: 2, relax_iterations: 2, joint_iterations: 2, impact_iterations: 1,
          contact_damping_ratio: 2, max_push_speed: 0.5, speculative_distance: 0.007, friction_anchor_beta: 0.1,
          restitution_velocity_threshold: 0.1}
  - scene: machine.yaml
    set: {solver: xpbd, iterations: 3, enable_restitution: true, rigid_contact_restitution_iterations: 3, rigid_contact_con_weighting: false,
          joint_linear_relaxation: 0.6, joint_angular_relaxation: 0.6, joint_linear_compliance: 1e-6, joint_angular_compliance: 1e-5}
  - scene: machine.yaml
    set: {solver: semi_implicit, substeps: 32, duration: 0.2, material.density: 1e6, joint_attach_ke: 5000, joint_mimic_ke: 50,
          joint_mimic_kd: 2, joint_limit_ke: 500, joint_limit_kd: 1}
  - {scene: ../../scenes/gripper.yaml, set: {solver: featherstone, substeps: 48, duration: 0.3, joint_limit_ke: 500, joint_limit_kd: 1}}
  - set: {solver: mujoco_lanes, material.condim: 6, material.restitution: 0, friction_combine: min}
    grid: {cone: [pyramidal, elliptic], impratio: [1, 10]}
  - scene: machine.yaml
    set: {solver: mujoco_lanes, substeps: 8, integrator: implicitfast, engine.solver: cg, iterations: 5, ls_iterations: 4, tolerance: 1e-5,
          ls_tolerance: 0.1, disable.warmstart: true, disable.refsafe: true}
    grid: {bodies.torso.mass: [0.2, 30]}
  - {scene: ../../scenes/gripper.yaml, set: {solver: mujoco_lanes, substeps: 16, duration: 0.3, disable.eulerdamp: true}, grid: {params.mu: [0.2, 1]}}
