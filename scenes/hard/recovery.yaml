# Three boxes start 2 cm into the ground and each other. The error is how far the top one overshoots
# its place of rest, plus how far it ends from there.
duration: 2
ground: true
bodies:
  - {name: box, repeat: {i: 3}, box: [0.08, 0.08, 0.05], position: [0, 0, 0.03 + 0.08 * i]}
metrics:
  error_mm: {kind: expression, body: box.last, value: "1000 * (t < 1.5 ? z - 0.25 : abs(z - 0.25))", reduce: max, unit: mm}
