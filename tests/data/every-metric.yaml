# Reaches every kind of metric, every reduction, every way to fail, pushes and draws. A GPU must agree on them all.
set: {worlds: 2, jitter_xy: 0.002, jitter_yaw: 0.1, duration: 0.5}
gate: none
variants:
  - label: bodies
    scene:
      params: {k: 3}
      ground: true
      bodies:
        - {name: ball, sphere: 0.05, position: [0, 0, 0.1], restitution: 0.9, velocity: [0.1, 0, 0]}
        - {name: crate, box: [0.05, 0.05, 0.05], position: [1, 0, 0.049], angular_velocity: [0, 0, 4]}
        - {name: tray, type: kinematic, box: [0.2, 0.2, 0.01], position: [2 + 0.1 * sin(9 * t), 0, 0.2]}
        - {name: cup, cylinder: [0.03, 0.03], position: [2, 0, 0.24]}
      metrics:
        sag: {kind: sag, body: crate, reduce: mean, from: 0.1}
        hop: {kind: hop, rest_z: 0.05}
        bounce: {kind: bounce, body: ball, rest_z: 0.05}
        slip: {kind: slip, body: cup, relative_to: tray}
        drift: {kind: drift}
        height: {kind: height, body: ball, reduce: min, to: 0.3}
        rows: {kind: rows}
        contacts: {kind: rows, watermark: contact_high_water}
        awake: {kind: awake_bodies}
        creep: {kind: creep_rate, body: ball}
        grasp: {kind: grasp_slip, body: cup, relative_to: tray, from: 0.2}
        grasp_rate: {kind: grasp_slip_rate, body: cup, relative_to: tray}
        depth: {kind: penetration, against: ground}
        speed: {kind: residual_speed}
        spin: {kind: residual_spin}
        energy: {kind: energy_gain}
        force: {kind: contact_force, body: crate}
        tilt: {kind: expression, value: "acos(min(qw, 1, 2)) / deg + k * sag * (t > 0.2 ? -exp(vx) : log(z0))"}
        wave: {kind: expression, value: "tanh(x) + round(9 * y) % 2 + hypot(wz, 2) ^ 1.5 + clamp(tilt, 0, sqrt(x0^2))"}
        lean: {kind: tilt, body: crate, reduce: p95}
        twist: {kind: grasp_rotation, body: cup, relative_to: tray, from: 0.2}
        skid: {kind: contact_slip, body: crate}
        flight: {kind: air_time, body: ball}
        pace: {kind: residual_speed, reduce: rms}
        strays: {kind: deviation, reference: bodies iterations=12 dt=0.004}
    # The last step is longer than a frame.
    grid: {"iterations, dt": [[12, 0.004], [2, 0.01], [4, 0.05]]}
  - label: joints
    scene: ../../scenes/four-bar.yaml
    metrics:
      position: {kind: joint_position}
      velocity: {kind: joint_velocity}
      speed: {kind: joint_speed}
      overshoot: {kind: overshoot, target: 0.1, unit: "%"}
      settling: {kind: settling_time, target: 0, band: 9}
      excess: {kind: limit_excess}
      gap: {kind: loop_gap}
  - label: links
    scene: machine.yaml
    set: {solver: xpbd, duration: 0.2}
    metrics:
      apart: {kind: joint_gap}
      bent: {kind: joint_bend}
  - {label: drives, scene: ../../scenes/gripper.yaml, metrics: {tracking: {kind: tracking_error}}}
  - label: efforts
    scene: ../../scenes/saturated-drive.yaml
    metrics: {torque: {kind: joint_torque}, full: {kind: saturation}}
  - {label: overflow, scene: ../../scenes/stack.yaml, set: {free_body_constraint_max: 9, duration: 0.1}}
  - {label: blow-up, scene: ../../scenes/stack.yaml, set: {relaxation: 1e6, duration: 0.1}}
  - {label: too fast, scene: ../../scenes/ball.yaml, set: {runaway_speed: 1}}
  - {label: explosion, scene: ../../scenes/stack.yaml, set: {params.count: 3, relaxation: 2.6, runaway_speed: 1e6}}
  - label: tunnel
    scene:
      material: {gap: 0}
      bodies:
        - {name: shelf, type: static, box: [1, 1, 0.002]}
        - {name: shot, sphere: 0.002, position: [0, 0, 0.51], velocity: [0, 0, -30]}
  - scene: ../../scenes/stack.yaml
    set: {params.count: 2, duration: 0.2, bodies.*.force: [9 * t, 0, 0], bodies.*.torque: [0, 0, 0.1]}
    grid: {solver: [steel, xpbd]}
  - scene: ../../scenes/quadruped.yaml
    set: {duration: 0.1, bodies.trunk.force: [0, 50, 0]}
    randomize: {bodies.*.mass: {scale: [0.8, 1.2]}, material.mu: {uniform: [0.2, 1]}}
  - {scene: ../../scenes/arm.yaml, set: {duration: 0.2, joints.*.delay: 0.013}}
  - label: logged
    scene:
      trajectory: {file: logged.csv}
      bodies: [{name: slide, sphere: 0.1, joint: {type: prismatic, axis: x}}]
      metrics: {logged: {kind: log_error}}
