# Every kind of joint, working among loose parts.
duration: 0.7
material: {mu: 0.6, gap: 0.02}
ground: true
bodies:
  - {name: paddle, type: kinematic, box: [0.15, 0.01, 0.03], position: [0.5, 0, 0.03], angular_velocity: [0, 0, 2 + 4 * t]}
  - {name: pin, repeat: {i: 2}, capsule: [0.02, 0.04], position: [0.55, 0.06, 0.021 + 0.041 * i], rpy: [0, pi / 2, 0.5 * i]}
  - {name: torso, box: [0.1, 0.06, 0.02], position: [0, 0, 0.14], rpy: [0.1, 0.05, 0], restitution: 0.5, velocity: [0, 0, -1]}
  - name: leg
    repeat: {i: 2}
    capsule: [0.015, 0.03]
    joint: {type: revolute, axis: y, parent: torso, parent_anchor: [0.16 * i - 0.08, 0, -0.02], child_anchor: [0, 0, 0.04],
            ke: 20, kd: 0.5, target: sin(9 * t + i), target_rate: 5, effort_limit: 1, limits: [-0.4, 0.4],
            velocity_limit: 3, friction: 0.02, armature: 0.001}
  - {name: tail, sphere: 0.02, joint: {type: ball, parent: torso, parent_anchor: [0, 0.07, 0], child_anchor: [0, -0.05, 0], damping: 0.001}}
  - {name: base, box: [0.02, 0.02, 0.02], joint: {type: fixed, parent_anchor: [0, 0.2, 0.25]}}
  - name: crank
    repeat: {i: 2}
    box: [0.01, 0.01, 0.05]
    joint: {type: revolute, axis: x, parent: base, parent_anchor: [0.1 * i + 0.04, 0, 0], child_anchor: [0, 0, 0.05], q: -0.8}
  - name: slide
    box: [0.02, 0.02, 0.02]
    joint: {type: prismatic, axis: z, parent: base, parent_anchor: [-0.1, 0, 0], q: -0.04, mimic: {joint: crank.0, ratio: 0.05}}
  - name: bob
    sphere: 0.03
    joint: {type: d6, parent_anchor: [0, 0, 0.3], child_anchor: [0, 0, 0.05],
            axes: [{type: prismatic, axis: z, stiffness: 5, damping: 0.1}, {type: revolute, axis: x, qd: 4}, {type: revolute, axis: y}]}
  - {name: crate, box: [0.03, 0.03, 0.03], position: [0.06, 0, 0.2]}
loops:
  - {type: revolute, axis: x, body: crank.1, child_anchor: [0, 0, -0.05], parent: crank.0}
metrics:
  gap_mm: {kind: loop_gap}
  force_N: {kind: contact_force, reduce: mean}
  rows: {kind: rows}
