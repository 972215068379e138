# A six-joint arm under gravity, with every joint asked to step to a new angle.
params: {step: 20 * deg}
material: {density: 800, collision_group: -1}  # A negative group does not meet itself.
bodies:
  - name: link
    repeat: {i: 6}
    shapes: [{capsule: [0.04 - 0.004 * i, 0.07], position: [0, 0, 0.1]}]
    joint:
      type: revolute
      chain: true
      axis: [0, "i == 0 || i == 3 || i == 5 ? 0 : 1", "i == 0 || i == 3 || i == 5 ? 1 : 0"]
      parent_anchor: [0, 0, 0.2]
      q: 30 * deg
      target: 30 * deg + step
      ke: 400
      kd: 20
      armature: 0.01
metrics:
  overshoot_pct: {kind: overshoot, unit: "%"}
  error_deg: {kind: tracking_error, unit: deg, reduce: final}
  settling_s: {kind: settling_time, band: 2 * deg}
