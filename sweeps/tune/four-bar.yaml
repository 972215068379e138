# Keep the loop closed to a millimetre.
scene: ../../scenes/four-bar.yaml
limits: {gap_mm: {max: 1}}
