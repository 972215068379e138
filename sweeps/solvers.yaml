# Every rigid solver on four scenes, at its own defaults where those can hold a tower at all.
# Run `steel-sweep engines install` first. On a CPU it takes some ten minutes, mostly Kamino's.
set: {control_hz: 30, sample_hz: 30}
gate: none
variants:
  - &stack
    label: stack
    scene: ../scenes/stack.yaml
    grid: &as-they-come {solver: [steel, soft_step, xpbd, newton.steel, newton.xpbd, newton.vbd, newton.kamino, mujoco]}
  # Explicit springs need a short step.
  - {<<: *stack, grid: &penalty {solver: [featherstone, semi_implicit, newton.featherstone, newton.semi_implicit], substeps: [64]}}
  # It sizes its rows by the start, when nothing touches yet.
  - {<<: *stack, grid: &roomy {solver: [newton.mujoco], njmax: [256], nconmax: [128]}}

  - &mass-ratio
    label: mass-ratio
    scene: ../scenes/stack.yaml
    set: {params.count: 5, params.top_density: 20000}
    grid: *as-they-come
  - {<<: *mass-ratio, grid: *penalty}
  - {<<: *mass-ratio, grid: *roomy}

  - &slope {label: slope, scene: ../scenes/slope.yaml, grid: *as-they-come}
  - {<<: *slope, grid: *penalty}
  - {<<: *slope, grid: *roomy}

  - &ball {label: ball, scene: ../scenes/ball.yaml, grid: *as-they-come}
  - {<<: *ball, grid: *penalty}
  - {<<: *ball, grid: *roomy}
