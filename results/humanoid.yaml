# A humanoid of 23 driven joints and 35 kg, standing on box feet with its knees bent.
params: {bend: 0.2}
duration: 2
ground: true
material: {mu: 0.8}
bodies:
  - {name: pelvis, box: [0.06, 0.08, 0.04], mass: 4, position: [0, 0, 0.6 * cos(bend) + 0.141]}
  - name: torso
    box: [0.07, 0.1, 0.14]
    mass: 10
    joint:
      <<: &drive {type: revolute, ke: 400, kd: 8, armature: 0.01, friction: 0.2, effort_limit: 100, limits: [-2, 2]}
      parent: pelvis
      axis: z
      child_anchor: [0, 0, -0.2]
  - {name: hip_pitch, repeat: {i: 2}, <<: &motor {mass: 0.7, inertia: [0.001, 0.001, 0.001]},
     joint: {<<: *drive, parent: pelvis, axis: y, parent_anchor: [0, 0.24 * i - 0.12, -0.1], q: -bend, target: -bend}}
  - {name: hip_roll, repeat: {i: 2}, <<: *motor, joint: {<<: *drive, parent: hip_pitch, axis: x}}
  - {name: thigh, repeat: {i: 2}, capsule: [0.045, 0.08], mass: 2.5, joint: {<<: *drive, parent: hip_roll, axis: z, child_anchor: [0, 0, 0.15]}}
  - {name: shin, repeat: {i: 2}, capsule: [0.035, 0.08], mass: 2,
     joint: {<<: *drive, parent: thigh, axis: y, parent_anchor: [0, 0, -0.15], child_anchor: [0, 0, 0.15], q: 2 * bend, target: 2 * bend}}
  - {name: ankle, repeat: {i: 2}, <<: *motor, mass: 0.1, joint: {<<: *drive, parent: shin, axis: y, parent_anchor: [0, 0, -0.15], q: -bend, target: -bend}}
  - {name: foot, repeat: {i: 2}, box: [0.1, 0.04, 0.015], mass: 0.6, joint: {<<: *drive, parent: ankle, axis: x, child_anchor: [-0.02, 0, 0.025]}}
  - {name: shoulder_pitch, repeat: {i: 2}, <<: *motor, joint: {<<: *drive, parent: torso, axis: y, parent_anchor: [0, 0.44 * i - 0.22, 0.12]}}
  - {name: shoulder_roll, repeat: {i: 2}, <<: *motor, joint: {<<: *drive, parent: shoulder_pitch, axis: x}}
  - {name: upper_arm, repeat: {i: 2}, capsule: [0.03, 0.06], mass: 1, joint: {<<: *drive, parent: shoulder_roll, axis: z, child_anchor: [0, 0, 0.1]}}
  - {name: forearm, repeat: {i: 2}, capsule: [0.025, 0.05], mass: 0.8,
     joint: {<<: *drive, parent: upper_arm, axis: y, parent_anchor: [0, 0, -0.1], child_anchor: [0, 0, 0.09], q: -1, target: -1}}
  - {name: hand, repeat: {i: 2}, sphere: 0.03, mass: 0.3, joint: {<<: *drive, parent: forearm, axis: z, child_anchor: [0, 0, 0.12]}}
metrics:
  height_m: {kind: height, body: pelvis}
