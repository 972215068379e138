# A thousand runs of the six-joint arm, for timing a whole sweep.
scene: ../scenes/arm.yaml
grid:
  joints.*.ke: {from: 100, to: 10000, count: 40, scale: log}
  joints.*.kd: {from: 1, to: 300, count: 25, scale: log}
gate: none
