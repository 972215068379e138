# What does it cost to keep a tower of eight boxes from sagging more than 2 mm?
scene: ../scenes/stack.yaml
limits:
  sag_mm: {max: 2}
  drift_mm: {max: 50}  # Sag alone would pass a tower that is about to fall.
gate: any  # Some of these are meant to fail.
variants:
  - label: default  # 8 substeps, 12 iterations, relaxation 1, cfm 1e-6
  - grid: {iterations: [6, 24]}
  - grid: {relaxation: [1.4, 1.8]}
  - set: {iterations: 6}
    grid: {relaxation: [1.4, 1.8]}
  - grid: {cfm: [0.01, 1]}
  - grid:
      substeps, iterations: [[4, 24], [16, 6], [32, 3]]  # Paired: the same sweeps a second.
cost: {worlds: [1, 64, 1024]}
