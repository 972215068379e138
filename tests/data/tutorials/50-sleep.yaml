# Four towers and a ball fall asleep. At 7 s the ball is struck, here by a kinematic bat in place of
# a force, and wakes one tower, which falls.
scene:
  duration: 10
  material: {mu: 0.7}
  ground: true
  bodies:
    - {name: tower, repeat: {k: 4, i: 5}, box: [0.05, 0.05, 0.05], position: [0.5 * k - 0.75, 0, 0.05 + 0.1005 * i]}
    - {name: ball, sphere: 0.08, density: 3000, mu: 0.3, position: [-0.25, -1.6, 0.08]}
    - {name: bat, type: kinematic, box: [0.05, 0.02, 0.05], position: [-0.25, "-1.75 + 4 * clamp(t - 7, 0, 0.1)", 0.08]}
  metrics:
    before: {kind: awake_bodies, from: 2.8, to: 6.9, reduce: max}
    after: {kind: awake_bodies, from: 7, reduce: max}
    struck_mm: {kind: sag, body: tower.9}
    others_mm: {kind: creep_rate, body: [tower.4, tower.14, tower.19], from: 2.8}
set: {control_hz: 30, sample_hz: 30, enable_sleeping: true, free_body_constraint_max: 1024}
grid: {sleep_skip_constraints: [true, false]}
# The bat counts as awake.
limits: {before: {max: 1}, after: {min: 7, max: 7}, struck_mm: {min: 50}, others_mm: {max: 0}}
