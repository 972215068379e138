# Which gains bring the arm within 2° in half a second, without overshoot, and at which step?
scene: ../scenes/arm.yaml
grid:
  joints.*.ke: {from: 100, to: 10000, count: 5, scale: log}
  joints.*.kd: [3, 30, 300]
  dt: [1/60, 1/240]
limits:
  overshoot_pct: {max: 10}
  settling_s: {max: 0.5}
gate: any
