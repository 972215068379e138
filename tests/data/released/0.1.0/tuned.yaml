# Written by `steel-sweep tune` for sweep.
variants:
  - label: default
    scene: scene.yaml
    set:
      iterations: 2
    limits:
      sag_mm: {max: 1}
