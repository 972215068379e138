# A sheet 0.4 m long swings down from one edge, so its sag should peak a little above 400 mm.
scene: ../scenes/cloth.yaml
limits: {sag_mm: {min: 390, max: 480}}
variants:
  - grid: {solver: [newton.style3d, newton.vbd]}
  # These need a step short enough for the sheet's stiffness.
  - {set: {substeps: 128}, grid: {solver: [newton.xpbd, newton.semi_implicit, newton.featherstone]}}
