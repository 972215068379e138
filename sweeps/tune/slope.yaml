# Boxes at 90% of their friction limit should stay where they are.
scene: ../../scenes/slope.yaml
metrics: {slip_mm: {kind: slip, body: box, reduce: max}}
limits: {slip_mm: {max: 0.5}}
