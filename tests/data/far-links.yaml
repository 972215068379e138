# Jointed scenes in which links come at each other and at the ground, some of them suddenly.
set: {worlds: 3, duration: 1}
gate: none
randomize: {material.mu: {uniform: [0.2, 1]}}
grid: {drive_mode: [rows, augmented]}
variants:
  - {}
  - set: {velocity_iterations: 2, material.restitution: 0.5}
  - set: {nesterov_momentum: true, contact_warmstart: true}
  - set: {contact_speculative_scale: 0.3, contact_compliance: true}
  - set: {relaxation: 2.5}
scene:
  ground: true
  bodies:
    - {type: static, cylinder: [0.05, 0.2], position: [0.2, 0.03, 0.2]}
    - {name: ball, sphere: 0.04, position: [-0.6, 0, 0.3], velocity: [4, 0, 1]}
    - name: link
      repeat: {i: 6}
      capsule: [0.02, 0.03]
      joint: {type: revolute, axis: [0.2 * i, 1, 0], chain: true, parent_anchor: [0, 0, "i == 0 ? 0.65 : -0.05"], child_anchor: [0, 0, 0.05],
              ke: 200, kd: 0.2, target: "t < 0.3 ? 0 : (t < 0.6 ? 1.3 : -1.2)"}
