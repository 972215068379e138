# What each rung of the ladder of collision shapes costs, and whether the bowls nest on it.
# `decompose` needs the engines.
scene: ../scenes/manipulation/bowls.yaml
variants:
  - grid: {collide_as: [hull, decompose, triangles]}
  - set: {collide_as: sdf}
    grid: {sdf_resolution: [64, 128]}
limits: {top_mm: {min: 12, max: 20}, penetration_mm: {max: 0.5}}
gate: any
cost: {worlds: [16], rounds: 3}
