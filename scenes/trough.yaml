# One body of each shape falls into a trough of four triangles.
duration: 4
ground: true
material: {mu: 0.6}
bodies:
  - name: trough
    type: static
    position: [0, 0, 0.05]
    mesh:
      vertices: [[-0.9, -0.35, 0.18], [0.9, -0.35, 0.18], [-0.9, 0, 0], [0.9, 0, 0], [-0.9, 0.35, 0.18], [0.9, 0.35, 0.18]]
      triangles: [[0, 1, 3], [0, 3, 2], [2, 3, 5], [2, 5, 4]]
  - {name: box, box: [0.06, 0.05, 0.04], position: [-0.75, 0.12, 0.45], rpy: [0, 0.7, 0]}
  - {name: sphere, sphere: 0.06, position: [-0.5, -0.12, 0.45], rpy: [0.4, 0.7, 0.2]}
  - {name: capsule, capsule: [0.04, 0.07], position: [-0.25, 0.12, 0.45], rpy: [0.8, 0.7, 0.4]}
  - {name: cylinder, cylinder: [0.06, 0.05], position: [0, -0.12, 0.45], rpy: [1.2, 0.7, 0.6]}
  - {name: cone, cone: [0.07, 0.07], position: [0.25, 0.12, 0.45], rpy: [1.6, 0.7, 0.8]}
  - {name: ellipsoid, ellipsoid: [0.08, 0.05, 0.04], position: [0.5, -0.12, 0.45], rpy: [2, 0.7, 1]}
  - name: octahedron
    hull: [[0.08, 0, 0], [-0.08, 0, 0], [0, 0.08, 0], [0, -0.08, 0], [0, 0, 0.08], [0, 0, -0.08]]
    position: [0.75, 0.12, 0.45]
    rpy: [2.4, 0.7, 1.2]
metrics:
  # Of a centre, below the trough. Its ends are open.
  depth: {kind: expression, value: "abs(x) < 0.9 ? 0.05 + abs(y) * 0.18 / 0.35 - z : -1", reduce: max, unit: m}
  penetration_mm: {kind: penetration, from: 1}
  speed: {kind: residual_speed}
