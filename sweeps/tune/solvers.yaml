# Which solver holds both towers most cheaply? Each gets its usual knobs.
search: {solver: [steel, soft_step]}
variants:
  - {label: stack, scene: ../../scenes/stack.yaml}
  - {label: mass ratio, scene: ../../scenes/stack.yaml, set: {params.count: 5, params.top_density: 20000}}
limits: {sag_mm: {min: -3, max: 3}, drift_mm: {max: 10}}
