# Scenes on which three of our solvers are held to their equivalents in Newton: try `--set solver=xpbd,newton.xpbd`.
# Every run has one metric named `figure`, in mm or degrees. The first runs have too long a step for
# penalty contacts, so that blowing up is compared too.
grid: {solver: [xpbd, semi_implicit, featherstone]}
set: {worlds: 2, jitter_xy: 1e-6, jitter_yaw: 0.001}
gate: none
allow: [broken-coupling, effort-limit-exceeded, ignored-by-solver, limit-exceeded, unstable-joint]  # Newton has these faults too.
variants:
  - &stack
    label: stack
    scene: ../scenes/stack.yaml
    set: {duration: 2.5}
    metrics: {figure: {kind: expression, body: box.last, value: sag_mm, reduce: mean, from: 2}}
    grid: {substeps: [8, 16, 24, 48, 192]}
  - {<<: *stack, label: mass-ratio, set: {duration: 2.5, params.count: 5, params.top_density: 20000}, grid: {substeps: [16, 192]}}
  - {<<: *stack, label: stiff-stack, set: {duration: 2.5, params.count: 3, material.ke: 1e6, material.kd: 300}, grid: {substeps: [32, 256]}}
  - label: slope
    scene: ../scenes/slope.yaml
    set: {duration: 1, substeps: 256}
    metrics: {figure: {kind: slip}}
    grid: {params.load: [0.5, 0.9, 1.2]}
  - label: sphere
    scene: ../scenes/resting-sphere.yaml
    metrics: {figure: {kind: sag}}
    grid: {substeps: [8, 32]}
  - {label: overlap, scene: ../scenes/overlap.yaml, set: {substeps: 32}, metrics: {figure: {kind: hop, rest_z: 0.05}}}
  - label: drive
    scene: ../scenes/saturated-drive.yaml
    set: {duration: 1.5}
    metrics: {figure: {kind: tracking_error, unit: deg, reduce: final}}
    grid: {substeps: [2, 128]}
  - label: chain
    scene: ../scenes/chain.yaml
    set: {duration: 0.5}
    metrics: {figure: {kind: drift, body: link.last, reduce: final}}
    grid: {substeps: [8, 512]}
  - label: floating-base
    scene: ../scenes/floating-base.yaml
    set: {duration: 1.5}
    metrics: {figure: {kind: sag, body: torso, rest_z: 0.235, from: 0.8, to: 1, reduce: mean}}
    grid: {substeps: [8, 384]}
  - label: machine
    scene:
      duration: 0.5
      material: {collide: false, mass: 2}
      bodies:
        - {name: a, box: [0.1, 0.1, 0.1], joint: {type: revolute, axis: [1, 2, 0], child_anchor: [0.1, 0, 0.2], limits: [-0.3, 0.3]}}
        - {name: b, box: [0.1, 0.1, 0.1], joint: {type: revolute, axis: y, child_anchor: [0, 0, 0.1], mimic: {joint: a, ratio: -0.5}}}
        - {name: c, box: [0.1, 0.2, 0.1], joint: {type: ball, parent: b, child_anchor: [0.1, 0.1, 0.2]}}
        - name: d
          box: [0.1, 0.1, 0.2]
          joint: {type: d6, parent: c, child_anchor: [0, 0.1, 0.1], axes: [{type: revolute, axis: x}, {type: revolute, axis: z, qd: 2}]}
    set: {substeps: 256}
    metrics: {figure: {kind: slip, body: d}}
