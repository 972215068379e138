# The wheel is a cylinder there, and here just its inertia. The last variant is from tutorial 39.
scene:
  duration: 3
  gravity: [0, 0, 0]
  bodies:
    - name: wheel
      mass: 2.5
      inertia: [0.0255, 0.0255, 0.0503396]
      joint: {type: revolute, axis: z, parent_anchor: [0, 0, 0.5], velocity_limit: 6, force: 3}
  metrics:
    omega: {kind: joint_speed, reduce: max}
set: {control_hz: 30, sample_hz: 30}
limits: {omega: {min: 5.999, max: 6.001}}
variants:
  - set: {enable_joint_velocity_limits: false}
    limits: {omega: {min: 178.78, max: 178.80}}
  - set: {enable_joint_velocity_limits: true}
  - set: {enable_joint_velocity_limits: true, drive_mode: rows, velocity_limit_activation_fraction: 0.9,
          joints.wheel.force: 0, joints.wheel.kd: 2, joints.wheel.target_velocity: 10}
    grid: {fuse_joint_velocity_limits: [true, false]}
