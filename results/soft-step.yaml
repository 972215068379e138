# What it costs to hold two towers from jittered starts. scripts/bench runs it beside Jolt.
set: {solver: soft_step, duration: 10, worlds: 16, jitter_xy: 1 * mm, jitter_yaw: 1 * deg, substeps: 1}
metrics:
  peak_sag_mm: {kind: sag, body: box.last, rest_z: half * (2 * count - 1), reduce: max}
limits: {sag_mm: {max: 1}, drift_mm: {max: 5}}
variants:
  - {label: "stack, `soft_step` at 30 Hz, 20 inner steps", scene: ../scenes/stack.yaml, set: {inner_steps: 20}}
  - label: "mass ratio, `soft_step` at 30 Hz, 36 inner steps"
    scene: ../scenes/stack.yaml
    set: {params.count: 5, params.top_density: 20000, inner_steps: 36}
cost: {worlds: [64], rounds: 15}
