# The drive is unstable at this step and bounded by its effort limit, so it reverses on every step.
# Every 8th step has the same phase, so samples at 30 Hz would read a speed of 0. It is 7.74 rad/s.
scene:
  bodies:
    - name: arm
      box: [0.1, 0.01, 0.01]
      joint: {type: revolute, axis: z, ke: 100, kd: 10, effort_limit: 0.5, target: 0.2}
  metrics:
    error_deg: {kind: tracking_error, unit: deg, from: 1}
    overshoot_pct: {kind: overshoot, unit: "%"}
    settling_s: {kind: settling_time, band: 2 * deg}
    speed: {kind: joint_speed, from: 1, reduce: max}
set: {solver: mujoco}
limits: {error_deg: {max: 2}, overshoot_pct: {max: 20}, settling_s: {max: 1}, speed: {max: 0.01}}
