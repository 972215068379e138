# Published: 0.857 m/s with frozen drives and 0.866 with active ones; converged, it would be 0.877.
scene:
  duration: 1
  ground: {mu: 0.5}
  bodies:
    - name: pusher
      box: [0.05, 0.05, 0.05]
      density: 500
      mu: 0
      joint: {type: prismatic, axis: x, parent_anchor: [0, 0, 0.05], kd: 80, target_velocity: 1, effort_limit: 20}
    - {name: load, box: [0.05, 0.05, 0.05], density: 2000, mu: 0.5, position: [0.085, 0, 0.05]}
  metrics:
    speed: {kind: joint_velocity}
set: {control_hz: 30, sample_hz: 30, drive_mode: rows, iterations: 3, velocity_iterations: 2, baumgarte: 0.8}
grid: {velocity_drive_mode: [freeze, active]}
limits: {speed: {min: 0.83, max: 0.89}}
