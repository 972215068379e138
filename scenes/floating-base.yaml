# A torso on four driven legs lands on its feet, then rises and dips.
duration: 5
ground: {mu: 0.9}
bodies:
  - {name: torso, box: [0.25, 0.12, 0.04], density: 500, position: [0, 0, 0.5]}
  - name: leg
    repeat: {i: 2, j: 2}
    capsule: [0.025, 0.09]
    density: 800
    mu: 0.9
    joint:
      type: revolute
      axis: y
      parent: torso
      parent_anchor: [0.4 * i - 0.2, 0.28 * j - 0.14, 0]
      child_anchor: [0, 0, 0.12]
      ke: 150
      kd: 5
      armature: 0.01
      target: "(1 - 2 * i) * 0.6 * clamp(t - 1, 0, 1) * cos(2 * (t - 1))"
metrics:
  standing_m: {kind: height, body: torso, from: 0.8, to: 1, reduce: mean}
  lowest_m: {kind: height, body: torso, from: 1, reduce: min}
  tracking_deg: {kind: tracking_error, unit: deg, from: 1}
