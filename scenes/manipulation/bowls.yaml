# Three bowls are dropped into each other, a little off centre.
duration: 2
material: {mu: 0.3, density: 2400}
ground: true
bodies:
  - {name: bowl, mesh: bowl.obj, repeat: {i: 3}, position: [0.003 * i, -0.002 * i, 0.025 * i], rpy: [0, 0, i]}
metrics:
  top_mm: {kind: height, body: bowl.last, unit: mm}
  penetration_mm: {kind: penetration, from: 1}
  speed: {kind: residual_speed}
