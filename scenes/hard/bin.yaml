# Forty balls and boxes fall into a bin, as in Steel's tutorial 51 but by a formula in place of its
# random draws. The error is the deepest overlap once they have settled.
duration: 4
material: {mu: 0.5, gap: 0.02}
ground: true
bodies:
  - {name: side, type: static, repeat: {i: 2}, box: [0.01, 0.22, 0.1], position: [0.44 * i - 0.22, 0, 0.1]}
  - {name: end, type: static, repeat: {i: 2}, box: [0.22, 0.01, 0.1], position: [0, 0.44 * i - 0.22, 0.1]}
  - {name: ball, repeat: {i: 20}, sphere: 0.025, position: [0.12 * sin(2.4 * i), 0.12 * cos(3.7 * i), 0.15 + 0.14 * i]}
  - {name: box, repeat: {i: 20}, box: [0.03, 0.025, 0.02], rpy: [0.9 * i % 3, 1.3 * i % 3, 0.3 * i],
     position: [0.12 * cos(1.9 * i), 0.12 * sin(4.3 * i), 0.22 + 0.14 * i]}
metrics:
  error_mm: {kind: penetration, from: 3}
