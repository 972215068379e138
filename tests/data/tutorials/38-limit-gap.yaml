# Published: 24 rows and 3.32 degrees with every limit active; 11 rows and 5.21 with a gap of zero.
scene:
  duration: 3
  material: {collide: false}
  bodies:
    - name: root
      shapes: &link [{capsule: [0.025, 0.035]}, {sphere: 0.03, density: 4000, position: [0, 0, -0.05]}]
      joint: &hinge {type: revolute, axis: y, limits: [-20 * deg, 20 * deg], armature: 0.001, child_anchor: [0, 0, 0.06],
                     parent_anchor: [0, 0, 1], q: 1.4}
    - name: link
      repeat: {i: 11}
      shapes: *link
      joint: {<<: *hinge, parent: root, chain: true, parent_anchor: [0, 0, -0.06], q: 0}
  metrics:
    violation_deg: {kind: limit_excess, joint: link, unit: deg, across: max}
    rows: {kind: rows}
set: {control_hz: 30, sample_hz: 30, enable_joint_limits: true}
allow: [limit-exceeded]
variants:
  - limits: {rows: {min: 24, max: 24}, violation_deg: {min: 2.8, max: 3.8}}
  - set: {joint_limit_activation_gap: 0}
    limits: {rows: {min: 10, max: 12}, violation_deg: {min: 4.4, max: 6}}
