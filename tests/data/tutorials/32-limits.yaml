scene:
  duration: 4
  bodies:
    - name: pendulum
      shapes:
        - {capsule: [0.02, 0.18], density: 400, position: [0, 0, -0.2]}
        - {sphere: 0.05, density: 2000, position: [0, 0, -0.4]}
      joint: {type: revolute, axis: y, parent_anchor: [0, 0, 0.8], limits: [-30 * deg, 30 * deg], q: 80 * deg}
  metrics:
    lowest_deg: {kind: joint_position, unit: deg, reduce: min}
    excess_deg: {kind: limit_excess, unit: deg, from: 0.3}
set: {control_hz: 30, sample_hz: 30}
variants:
  - set: {enable_joint_limits: false}
    limits: {lowest_deg: {min: -80.1, max: -79.7}, excess_deg: {min: 49.7, max: 50.1}}
  - set: {enable_joint_limits: true}
    limits: {lowest_deg: {min: -30.001}, excess_deg: {max: 0.001}}
