# Every rigid solver at its own defaults, on four scenes. Run `steel-sweep engines install` first.
gate: none
grid:
  solver: [steel, newton.steel, newton.xpbd, newton.vbd, newton.featherstone, newton.semi_implicit,
           newton.kamino, newton.mujoco, mujoco]
variants:
  - {label: stack, scene: ../scenes/stack.yaml}
  - label: mass-ratio
    scene: ../scenes/stack.yaml
    set: {params.count: 5, params.top_density: 20000}
  - {label: slope, scene: ../scenes/slope.yaml}
  - {label: ball, scene: ../scenes/ball.yaml}
