# Finds a leg's damping, armature, dry friction and delay from a log: steel-sweep fit sweeps/fit/leg.yaml
scene: leg.urdf
set: {joints.*.ke: 25, joints.*.kd: 0.3} # The gains that the motors were given.
logs: [{file: chirp.csv}, {file: waves.csv, hold_out: true}]
fit:
  joints.*.damping: {min: 0, max: 1, each: true}
  joints.*.armature: {min: 0, max: 0.1, each: true}
  joints.*.friction: {min: 0, max: 1, each: true}
  joints.*.delay: {min: 0, max: 0.03}
