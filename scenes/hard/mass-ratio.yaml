# A heavy cube on two light ones. The error is how far it sinks.
params: {ratio: 1000}
duration: 3
material: {mu: 0.6}
ground: true
bodies:
  - {name: box, repeat: {i: 3}, box: [0.05, 0.05, 0.05], position: [0, 0, 0.05 + 0.1 * i], mass: "i == 2 ? ratio : 1"}
metrics:
  error_mm: {kind: slip, body: box.last, reduce: max}
