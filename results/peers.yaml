# Behind peers.md; scripts/bench runs it. Each variant's `worlds` are timed together.
variants:
  - {label: "8-box stack, 256 worlds", scene: ../scenes/stack.yaml, set: {worlds: 256}}
  - label: 27-box pile, 64 worlds
    scene: ../scenes/pile.yaml
    set: {worlds: 64, free_body_constraint_max: 2048}
  - label: The pile, jittered by 5 mm and 0.1 rad
    scene: ../scenes/pile.yaml
    set: {worlds: 64, free_body_constraint_max: 2048, jitter_xy: 5 * mm, jitter_yaw: 0.1}
  - {label: "8-box stack, one world", scene: ../scenes/stack.yaml}
  - {label: "Quadruped, 256 worlds", scene: ../scenes/quadruped.yaml, set: {worlds: 256}}
cost: {worlds: [1], rounds: 9}
