# A 20 kg cube on four of 1 kg.
scene: ../../scenes/stack.yaml
set: {params.count: 5, params.top_density: 20000}
limits: {sag_mm: {min: -3, max: 3}, drift_mm: {max: 20}}
