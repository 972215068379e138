# Behind cpu-cost.md: steel-sweep results/cpu-cost.yaml --threads 1 --format md
variants:
  - {label: 8-box stack, scene: ../scenes/stack.yaml}
  - label: 8-box stack, jittered
    scene: ../scenes/stack.yaml
    set: {worlds: 8, jitter_xy: 1 * mm, jitter_yaw: 1 * deg}
  - {label: 27-box pile, scene: ../scenes/pile.yaml, set: {free_body_constraint_max: 2048}}
cost: {worlds: [1, 256, 1024]}
