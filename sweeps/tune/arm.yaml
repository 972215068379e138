# Gains and step together: settle within 0.3 s, with little overshoot.
scene: ../../scenes/arm.yaml
search:
  joints.*.ke: {from: 100, to: 10000, count: 9, scale: log}
  joints.*.kd: {from: 3, to: 300, count: 9, scale: log}
  substeps: [1, 2, 4, 8]
limits: {overshoot_pct: {max: 3}, settling_s: {max: 0.3}}
