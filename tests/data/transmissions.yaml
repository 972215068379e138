# Reaches every branch of the tendons, actuators, contact rules and kinematic parents. The bit-identity tests run it.
set: {worlds: 3, jitter_xy: 0.005, jitter_yaw: 0.2, seed: 7}
gate: none
scene:
  duration: 0.3
  material: {gap: 0.02}
  ground: {condim: 1}
  friction_combine: geometric
  bodies:
    - {name: cart, type: kinematic, sphere: 0.02, position: [0.05 * sin(9 * t), 0, 0.5], angular_velocity: [0, 0, 2]}
    - {name: arm, capsule: [0.01, 0.05], joint: {type: revolute, axis: y, parent: cart, child_anchor: [0, 0, 0.1], q: 0.4}}
    - {name: wrist, sphere: 0.02, joint: {type: ball, parent: arm, parent_anchor: [0, 0, -0.06], child_anchor: [-0.05, 0, 0], max_angle: 0.3, ball_stiffness: 0.01}}
    - {name: bob, sphere: 0.03, position: [0.4, 0, 0.3], gravity_compensation: 0.2}
    - {name: top, sphere: 0.03, position: [1, 0, 0.03], angular_velocity: [3, 0, 9], condim: 6, priority: 1, mu: 0.4}
    - {name: puck, box: [0.03, 0.03, 0.01], position: [2, 0, 0.012], velocity: [1, 0, 0], contype: 0, conaffinity: 0}
  pairs: [{bodies: [puck, ground], mu: 0.3, condim: 4, margin: 0.002}, {bodies: [arm, bob], collide: false}]
  tendons:
    - {name: cable, stiffness: 30, damping: 0.2, rest_length: [0, 0.45], limits: [0, 0.6],
       path: [{body: cart}, {sphere: 0.08, position: [0.2, 0, 0.45], side: [0.2, 0, 0.7]}, {body: bob}]}
    - {name: hoist, friction: 0.1, armature: 0.02,
       path: [{body: arm}, {cylinder: 0.05, axis: y, position: [0.15, 0, 0.37]}, {body: bob}, {pulley: 2}, {body: bob}, {position: [0.4, 0, 1]}]}
    - {name: fixed, joints: {arm: 0.5}, stiffness: 1e4, rest_length: 0.19}
  actuators:
    - {name: servo, tendon: hoist, kp: 10, kv: 1, ctrl: 0.7 + 0.1 * sin(20 * t), force_range: [-1, 0], time_constant: 0.05, activation: 0.7}
    - {name: rate, joint: arm, kp: 1, integrates: true, ctrl: 2, activation_range: [0, 0.3], gain_speed: -0.01}
    - {name: jet, site: {body: top, force: [0.1, 0, 0], torque: [0, 0, 0.001]}, ctrl: 1}
variants:
  - grid: {tendons.cable.stiffness: [0, 30], bodies.top.priority: [1, -1]}
  - set: {nesterov_momentum: true, velocity_iterations: 2, contact_warmstart: true}
  - {set: {solver: soft_step, substeps: 2}, grid: {actuators.servo.kp: [0, 10]}}
  - set: {solver: featherstone, substeps: 32, duration: 0.1, material.kd: 5, material.kf: 5}
