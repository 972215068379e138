scene:
  duration: 4
  bodies:
    - name: arm
      shapes: [{box: [0.2, 0.02, 0.02], density: 400}, {sphere: 0.04, density: 2000, position: [0.2, 0, 0]}]
      joint: {type: revolute, axis: -y, parent_anchor: [0, 0, 0.6], child_anchor: [-0.2, 0, 0], target: "t >= 0.5 ? 45 * deg : 0"}
  metrics:
    peak_deg: {kind: joint_position, unit: deg, reduce: max}
    final_deg: {kind: joint_position, unit: deg}
    spin: {kind: joint_velocity, reduce: mean, from: 1.1}
set: {control_hz: 30, sample_hz: 30}
variants:
  - set: {joints.arm.ke: 50, joints.arm.kd: 1}
    limits: {peak_deg: {min: 60.97, max: 60.99}, final_deg: {min: 42.80, max: 42.82}}
  - set: {joints.arm.ke: 50, joints.arm.kd: 10}
    limits: {peak_deg: {max: 42.82}, final_deg: {min: 42.80, max: 42.82}}
  - set: {joints.arm.ke: 400, joints.arm.kd: 20}
    limits: {final_deg: {min: 44.734, max: 44.736}}
  - set: {joints.arm.kd: 5, joints.arm.target_velocity: "t >= 1 ? 2 : 0"}
    limits: {spin: {min: 1.85, max: 2.05}}
