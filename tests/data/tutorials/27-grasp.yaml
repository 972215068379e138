# Driven fingers hold a box, unless all the contact sweeps come first.
scene:
  duration: 7
  ground: {mu: 0.8}
  bodies:
    - name: hand
      box: [0.16, 0.03, 0.02]
      density: 500
      joint: {type: prismatic, axis: z, parent_anchor: [0, 0, 0.45], ke: 4000, kd: 200, armature: 0.5,
              target: "clamp(0.25 * (t - 1), 0, 0.25) + (t > 2.5 && t < 5.5 ? 0.03 * sin(6 * pi * (t - 2.5)) : 0)"}
    - name: finger
      repeat: {i: 2}
      box: [0.01, 0.03, 0.12]
      density: 800
      mu: 0.3
      joint: {type: prismatic, axis: [1 - 2 * i, 0, 0], parent: hand, parent_anchor: [0.24 * i - 0.12, 0, -0.3],
              limits: [0, 0.12], armature: 0.05, ke: 2000, kd: 40, effort_limit: 40, target: "t > 0.3 ? 0.1 : 0"}
    - {name: object, box: [0.05, 0.05, 0.06], position: [0, 0, 0.0601], density: 600, mu: 0.3}
  metrics:
    lift_mm: {kind: hop, body: object, reduce: final}
set: {control_hz: 30, sample_hz: 30, iterations: 4, enable_joint_limits: true, drive_mode: rows, articulation_constraint_max: 128}
variants:
  - {grid: {row_schedule: [interleaved, phased]}, limits: {lift_mm: {min: 235}}}
  - {set: {row_schedule: contact_then_internal}, limits: {lift_mm: {max: 1}}}
