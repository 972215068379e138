# Four tasks that no convex hull can do. Each mesh collides as its true shape.
variants:
  - label: mug
    scene: ../scenes/manipulation/mug.yaml
    limits: {slip_mm: {max: 1}, lift_mm: {min: 145}, penetration_mm: {max: 0.5}}
  - label: peg
    scene: ../scenes/manipulation/peg.yaml
    limits: {depth_mm: {min: 34.5, max: 35.5}, penetration_mm: {max: 0.2}}
  - label: bowls
    scene: ../scenes/manipulation/bowls.yaml
    limits: {top_mm: {min: 12, max: 20}, penetration_mm: {max: 0.5}}
  # The error is under 5% of one pitch, however many turns the nut makes.
  - label: nut
    scene: ../scenes/manipulation/nut.yaml
    limits: {advance_mm: {min: 8}, lead_error_mm: {max: 0.2}, penetration_mm: {max: 0.2}}
