# Lift the mug with under a millimetre of slip, with the simplest shape that can.
scene: ../../scenes/manipulation/mug.yaml
search:
  collide_as: [hull, triangles]
  substeps: [2, 4, 8, 16, 32]
  iterations: [4, 8, 16, 32, 64]
limits: {slip_mm: {max: 1}, lift_mm: {min: 145, max: 152}, penetration_mm: {max: 0.5}}
