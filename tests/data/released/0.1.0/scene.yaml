format: 1
duration: 0.1
ground: true
bodies:
  - {name: box, box: [0.1, 0.1, 0.1], position: [0, 0, 0.1]}
  - {name: wedge, hull: [[0, 0, 0], [0.1, 0, 0], [0, 0.1, 0], [0, 0, 0.1]], position: [1, 0, 0]}
  - {name: arm, sphere: 0.1, position: [0, 2, 1], joint: {type: revolute, axis: y, ke: 10, kd: 1}}
metrics: {sag_mm: {kind: sag, body: box}}
