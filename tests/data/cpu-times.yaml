# The runs behind cpu-times.json, which tests/lib/tune_test.cpp holds the CPU cost formulas to:
#   steel-sweep tests/data/cpu-times.yaml --lanes 8 --threads 1 --record none
set: {duration: 1}
gate: none
cost: {worlds: [64], rounds: 15}
variants:
  - {label: stack, scene: ../../scenes/stack.yaml, grid: {iterations: [4, 12, 48], substeps: [8, 24]}}
  - {label: stack warm, scene: ../../scenes/stack.yaml, set: {contact_warmstart: true, iterations: 6}}
  - {label: stack soft, scene: ../../scenes/stack.yaml, set: {solver: soft_step}, grid: {inner_steps: [4, 24]}}
  - {label: stack xpbd, scene: ../../scenes/stack.yaml, set: {solver: xpbd}, grid: {iterations: [4, 32]}}
  - {label: pile, scene: ../../scenes/pile.yaml, grid: {iterations: [4, 32]}}
  - {label: pile soft, scene: ../../scenes/pile.yaml, set: {solver: soft_step}}
  - {label: legs, scene: ../../scenes/quadruped.yaml, grid: {iterations: [4, 32], drive_mode: [augmented, rows]}}
  - {label: legs soft, scene: ../../scenes/quadruped.yaml, set: {solver: soft_step}}
  - {label: arm, scene: ../../scenes/arm.yaml, grid: {substeps: [4, 32]}}
  - {label: arm explicit, scene: ../../scenes/arm.yaml, set: {solver: featherstone, substeps: 256}}
