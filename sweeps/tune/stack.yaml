# The cheapest way to keep eight boxes standing, within 2 mm of their height.
scene: ../../scenes/stack.yaml
limits: {sag_mm: {min: -2, max: 2}, drift_mm: {max: 20}}
