# Steel tutorial 41. At mu 0.6 the grip holds within a few mm; at 0.15 the box slides out.
scene: ../scenes/gripper.yaml
set: {control_hz: 30, sample_hz: 30, articulation_constraint_max: 128}
variants:
  - grid: {friction_anchor_beta: [0.2, 0]}
    limits: {slip_mm: {max: 5}, lift_mm: {min: 240}}
  - set: {params.mu: 0.15}
    limits: {lift_mm: {max: 1}}
