# A perfectly elastic ball, dropped from a metre. The error is its change of energy after five
# bounces, as a height.
duration: 4.5
material: {restitution: 1}
ground: true
bodies:
  - {name: ball, sphere: 0.05, position: [0, 0, 1.05]}
metrics:
  error_mm: {kind: expression, value: 1000 * abs(z - z0 + vz^2 / (2 * 9.81)), unit: mm}
