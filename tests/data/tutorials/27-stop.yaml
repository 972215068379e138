# A heavy cube presses a light link onto its limit. Published: 3.2 degrees past it, settling at 1.6.
scene:
  ground: true
  bodies:
    - name: link
      box: [0.25, 0.05, 0.01]
      density: 300
      joint: {type: revolute, axis: -y, parent_anchor: [0, 0, 0.3], child_anchor: [-0.25, 0, 0], limits: [-0.05, 0.5]}
    - {name: cube, box: [0.05, 0.05, 0.05], density: 8000, position: [0.42, 0, 0.36]}
  metrics:
    past_deg: {kind: limit_excess, unit: deg}
    settled_deg: {kind: limit_excess, unit: deg, reduce: final}
    cube_m: {kind: height, body: cube}
set: {control_hz: 30, sample_hz: 30, iterations: 4, enable_joint_limits: true}
allow: [limit-exceeded]
grid: {row_schedule: [interleaved, phased]}
limits:
  past_deg: {min: 2.7, max: 3.7}
  settled_deg: {min: 1.3, max: 1.9}
  cube_m: {min: 0.3}
