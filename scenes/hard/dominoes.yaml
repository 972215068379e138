# A push topples twelve dominoes. The error is how far the last ends from lying flat, plus the deepest
# overlap that is left.
duration: 4
material: {mu: 0.4, gap: 0.02}
ground: true
bodies:
  - name: domino
    repeat: {i: 12}
    box: [0.008, 0.03, 0.06]
    position: [0.07 * i, 0, 0.06]
    angular_velocity: [0, "i == 0 ? 5 : 0", 0]
    velocity: ["i == 0 ? 0.3 : 0", 0, 0]
metrics:
  depth_mm: {kind: penetration, reduce: final}
  error_mm: {kind: expression, body: domino.last, value: 1000 * abs(z - 0.008) + depth_mm, unit: mm}
