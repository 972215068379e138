# Six links swing down from 1.2 rad. Nothing should give them energy, but explicit centrifugal forces do.
duration: 8
bodies:
  - name: link
    repeat: {i: 6}
    capsule: [0.02, 0.03]
    joint:
      type: revolute
      axis: y
      chain: true
      parent_anchor: [0, 0, "i == 0 ? 1 : -0.05"]
      child_anchor: [0, 0, 0.05]
      q: "i == 0 ? 1.2 : 0"
      armature: 0.001
metrics:
  gain_J: {kind: energy_gain}
