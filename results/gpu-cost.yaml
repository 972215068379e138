# Behind gpu-cost.md; scripts/gpu-check runs it. The largest count takes about 40 GB on the card.
variants:
  - {label: 8-box stack, scene: ../scenes/stack.yaml}
  - {label: 27-box pile, scene: ../scenes/pile.yaml, set: {free_body_constraint_max: 2048}}
cost: {worlds: [1, 64, 1024, 65536]}
