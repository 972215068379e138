# Every solver of our own on the hard scenes. The cost table gives each run's error beside its time.
# The two with penalty contacts get the short step that they need to hold anything.
set: {control_hz: 30, sample_hz: 30}
variants:
  - label: mass ratio
    scene: ../scenes/hard/mass-ratio.yaml
    grid:
      params.ratio: [10, 100, 1000]
      <<: &all {"solver, substeps": [[steel, 8], [soft_step, 8], [xpbd, 8], [semi_implicit, 256], [featherstone, 256]]}
  - {label: mass ratio, scene: ../scenes/hard/mass-ratio.yaml, grid: {params.ratio: [1000], solver: [soft_step], inner_steps: [48]}}
  - {label: ramp, scene: ../scenes/hard/ramp.yaml, grid: {params.load: [0.98, 1.02], <<: *all}}
  - {label: recovery, scene: ../scenes/hard/recovery.yaml, grid: *all}
  - {label: pyramid, scene: ../scenes/hard/pyramid.yaml, grid: *all}
  - {label: dominoes, scene: ../scenes/hard/dominoes.yaml, grid: *all}
  - {label: cards, scene: ../scenes/hard/cards.yaml, grid: *all}
  - {label: wrecking ball, scene: ../scenes/hard/wrecking-ball.yaml, grid: *all}
  - {label: bounce, scene: ../scenes/hard/bounce.yaml, grid: *all, exclude: [{solver: xpbd}]}
  - {label: bounce, scene: ../scenes/hard/bounce.yaml, grid: {solver: [xpbd], enable_restitution: [true]}}
  - {label: bin, scene: ../scenes/hard/bin.yaml, grid: {solver: [steel], free_body_constraint_max: [4096]}}
  - {label: bin, scene: ../scenes/hard/bin.yaml, grid: *all, exclude: [{solver: steel}]}
limits: {error_mm: {max: 1}}
gate: none
cost: {worlds: [8], rounds: 3}
