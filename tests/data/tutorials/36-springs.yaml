scene:
  duration: 5
  gravity: [0, 0, 0]
  bodies:
    - name: arm
      shapes: [{box: [0.2, 0.02, 0.02], density: 400}, {sphere: 0.04, density: 2000, position: [0.2, 0, 0]}]
      joint: {type: revolute, axis: y, parent_anchor: [0, 0, 0.4], child_anchor: [-0.2, 0, 0], q: 60 * deg, qd: -1}
  metrics:
    final_deg: {kind: joint_position, unit: deg}
    lowest_deg: {kind: joint_position, unit: deg, reduce: min}
    late_peak_deg: {kind: joint_position, unit: deg, reduce: max, from: 4}
    five_periods_deg: {kind: joint_position, unit: deg, from: 4.06, to: 4.07}
set: {control_hz: 30, sample_hz: 30}
variants:
  - limits: {final_deg: {min: -226.49, max: -226.47}}
  - set: {joints.arm.stiffness: 6}
    limits: {late_peak_deg: {min: 59.9, max: 60.6}, five_periods_deg: {min: 58, max: 59.5}}
  - set: {joints.arm.stiffness: 6, joints.arm.damping: 0.3}
    limits: {lowest_deg: {max: -30}, late_peak_deg: {max: 0.2}}
  - set: {joints.arm.stiffness: 6, joints.arm.damping: 2}
    limits: {lowest_deg: {min: 0, max: 0.001}}
