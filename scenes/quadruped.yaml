# A robot the size of a dog, with twelve driven joints, standing with its knees bent.
params: {bend: 0.7, bone: 0.2}
duration: 4
ground: {collision_group: 1}
material: {mu: 0.8, collision_group: -1}  # A negative group does not meet itself.
bodies:
  - {name: trunk, box: [0.19, 0.07, 0.05], mass: 7, position: [0, 0, 2 * bone * cos(bend) + 0.022]}
  - name: hip
    repeat: {i: 2, j: 2}
    sphere: 0.04
    mass: 0.7
    joint:
      <<: &drive {type: revolute, ke: 200, kd: 4, armature: 0.01}
      parent: trunk
      axis: x
      parent_anchor: [0.48 * i - 0.24, 0.26 * j - 0.13, 0]
  - name: thigh
    repeat: {i: 4}
    capsule: [0.02, 0.08]
    mass: 1
    joint: {<<: *drive, parent: hip, axis: y, child_anchor: [0, 0, bone / 2], q: bend, target: bend}
  - name: shin
    repeat: {i: 4}
    shapes:
      - {capsule: [0.012, 0.08], mass: 0.2}
      - {sphere: 0.02, mass: 0.05, position: [0, 0, -bone / 2]}
    joint:
      <<: *drive
      parent: thigh
      axis: y
      parent_anchor: [0, 0, -bone / 2]
      child_anchor: [0, 0, bone / 2]
      q: -2 * bend
      target: -2 * bend
metrics:
  height_m: {kind: height, body: trunk}
  slip_mm: {kind: drift, body: shin}
