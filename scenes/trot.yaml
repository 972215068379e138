# A quadruped that trots under a controller, and is pushed from the side on its way.
params: {bend: 0.72, bone: 0.2, push: 0}
duration: 4
controller: {python: trot.py, class: Trot, args: {speed: 0.5}}
ground: {collision_group: 1}
material: {mu: 0.8, gap: 0.01, collision_group: -1}
bodies:
  - name: trunk
    box: [0.19, 0.07, 0.05]
    mass: 7
    position: [0, 0, 2 * bone * cos(bend) + 0.021]
    force: [0, "t > 2 && t < 2.2 ? push : 0", 0]
  - name: hip
    repeat: {i: 2, j: 2}
    sphere: 0.04
    mass: 0.7
    joint:
      <<: &motor {type: revolute, ke: 150, kd: 2, effort_limit: 25, armature: 0.01}
      parent: trunk
      axis: x
      parent_anchor: [0.48 * i - 0.24, 0.26 * j - 0.13, 0]
  - name: thigh
    repeat: {i: 4}
    capsule: [0.02, 0.08]
    mass: 1
    joint: {<<: *motor, parent: hip, axis: y, child_anchor: [0, 0, bone / 2], q: bend}
  - name: shin
    repeat: {i: 4}
    shapes:
      - {capsule: [0.012, 0.08], mass: 0.2}
      - {sphere: 0.02, mass: 0.05, position: [0, 0, -bone / 2]}
    joint:
      <<: *motor
      parent: thigh
      axis: y
      parent_anchor: [0, 0, -bone / 2]
      child_anchor: [0, 0, bone / 2]
      q: -2 * bend
metrics:
  travel_m: {kind: expression, body: trunk, value: x, reduce: final, unit: m}
  tilt_deg: {kind: tilt, body: trunk, unit: deg}
  slip_m: {kind: contact_slip, body: shin, unit: m}
  torque: {kind: joint_torque, reduce: rms}
