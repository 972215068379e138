# A 50 kg ball swings on a chain of eight 0.5 kg links. The error is the widest that a joint comes
# apart, plus the energy gained as a height of the ball.
duration: 3
material: {collide: false}
bodies:
  - name: link
    repeat: {i: 8}
    capsule: [0.02, 0.04]
    mass: 0.5
    joint: {type: revolute, axis: y, chain: true, child_anchor: [0, 0, 0.06],
            parent_anchor: [0, 0, "i == 0 ? 2 : -0.06"], q: "i == 0 ? 45 * deg : 0"}
  - {name: ball, sphere: 0.12, mass: 50,
     joint: {type: revolute, axis: y, parent: link.last, parent_anchor: [0, 0, -0.06], child_anchor: [0, 0, 0.12]}}
metrics:
  gap_mm: {kind: joint_gap}
  gain_J: {kind: energy_gain}
  error_mm: {kind: expression, body: ball, value: "gap_mm + 1000 * abs(gain_J) / (50 * 9.81)", reduce: max, unit: mm}
