# `steel` beside the real Steel. Written by scripts/fidelity/draw_scenes.py with seed 1.
# Each world but the first starts a micrometre off, which shows how far a figure is left to chance.
set: {control_hz: 30, sample_hz: 30, worlds: 8, jitter_xy: 1e-6, jitter_yaw: 1e-6,
      free_body_constraint_max: 2048}
grid: {solver: [steel, newton.steel]}
gate: none
allow: [broken-coupling]  # A loop that opens is among the things compared.
variants:
  - label: stack
    scene: ../scenes/stack.yaml
    set: {}
    metrics: {settled_sag: {kind: expression, body: box.last, value: sag_mm, reduce: mean, from: 2}, stands: {kind: expression, body: box.last, value: "z > 0.9 * z0"}}
  - label: stack-6
    scene: ../scenes/stack.yaml
    set: {iterations: 6}
    metrics: {settled_sag: {kind: expression, body: box.last, value: sag_mm, reduce: mean, from: 2}, stands: {kind: expression, body: box.last, value: "z > 0.9 * z0"}}
  - label: stack-6-relaxed
    scene: ../scenes/stack.yaml
    set: {iterations: 6, relaxation: 1.4}
    metrics: {settled_sag: {kind: expression, body: box.last, value: sag_mm, reduce: mean, from: 2}, stands: {kind: expression, body: box.last, value: "z > 0.9 * z0"}}
  - label: stack-6-overrelaxed
    scene: ../scenes/stack.yaml
    set: {iterations: 6, relaxation: 1.8}
    metrics: {settled_sag: {kind: expression, body: box.last, value: sag_mm, reduce: mean, from: 2}, stands: {kind: expression, body: box.last, value: "z > 0.9 * z0"}}
  - label: stack-6-cfm
    scene: ../scenes/stack.yaml
    set: {iterations: 6, cfm: 0.01}
    metrics: {settled_sag: {kind: expression, body: box.last, value: sag_mm, reduce: mean, from: 2}, stands: {kind: expression, body: box.last, value: "z > 0.9 * z0"}}
  - label: mass-ratio
    scene: ../scenes/stack.yaml
    set: {params.count: 5, params.top_density: 20000}
    metrics: {settled_sag: {kind: expression, body: box.last, value: sag_mm, reduce: mean, from: 2}, stands: {kind: expression, body: box.last, value: "z > 0.9 * z0"}}
  - label: mass-ratio-48
    scene: ../scenes/stack.yaml
    set: {iterations: 48, params.count: 5, params.top_density: 20000}
    metrics: {settled_sag: {kind: expression, body: box.last, value: sag_mm, reduce: mean, from: 2}, stands: {kind: expression, body: box.last, value: "z > 0.9 * z0"}}
  - label: slope-patch
    scene: ../scenes/slope.yaml
    set: {}
    metrics: {settled_slip: {kind: expression, body: box, value: slip_mm}, stands: {kind: expression, body: box, value: "settled_slip < 100"}}
  - label: slope-point
    scene: ../scenes/slope.yaml
    set: {friction_anchor_beta: 0}
    metrics: {settled_slip: {kind: expression, body: box, value: slip_mm}, stands: {kind: expression, body: box, value: "settled_slip < 100"}}
  - label: slope-late-4
    scene: ../scenes/slope.yaml
    set: {friction_anchor_beta: 0, contact_friction_position_iterations: 4}
    metrics: {settled_slip: {kind: expression, body: box, value: slip_mm}, stands: {kind: expression, body: box, value: "settled_slip < 100"}}
  - label: slope-late-1
    scene: ../scenes/slope.yaml
    set: {friction_anchor_beta: 0, contact_friction_position_iterations: 1}
    metrics: {settled_slip: {kind: expression, body: box, value: slip_mm}, stands: {kind: expression, body: box, value: "settled_slip < 100"}}
  - label: ball
    scene: ../scenes/ball.yaml
    set: {}
    metrics: {exact_bounce: {kind: bounce, rest_z: 0.06}}
  - label: ball-overrelaxed
    scene: ../scenes/ball.yaml
    set: {relaxation: 1.8}
    metrics: {exact_bounce: {kind: bounce, rest_z: 0.06}}
  - label: sphere-soft
    scene: ../scenes/resting-sphere.yaml
    set: {contact_regularization: 0.5}
    metrics: {exact_depth: {kind: sag}}
  - label: sphere-soft-cfm
    scene: ../scenes/resting-sphere.yaml
    set: {contact_regularization: 0.5, cfm: 1}
    metrics: {exact_depth: {kind: sag}}
  - label: overlap
    scene: ../scenes/overlap.yaml
    set: {}
    metrics: {exact_hop: {kind: hop, rest_z: 0.05}}
  - label: overlap-0.8
    scene: ../scenes/overlap.yaml
    set: {baumgarte: 0.8}
    metrics: {exact_hop: {kind: hop, rest_z: 0.05}}
  - label: pile
    scene: ../scenes/pile.yaml
    set: {}
    metrics: {}
  - label: pile-touching
    scene: ../scenes/pile.yaml
    set: {contact_friction_gap_max: 0}
    metrics: {}
  - label: saturated-drive
    scene: ../scenes/saturated-drive.yaml
    set: {drive_mode: augmented}
    metrics: {exact_peak: {kind: joint_position, unit: deg, reduce: max}}
  - label: saturated-drive-rows
    scene: ../scenes/saturated-drive.yaml
    set: {drive_mode: rows}
    metrics: {exact_peak: {kind: joint_position, unit: deg, reduce: max}}
  - label: four-bar
    scene: ../scenes/four-bar.yaml
    set: {}
    metrics: {exact_gap: {kind: loop_gap}}
  - label: four-bar-2
    scene: ../scenes/four-bar.yaml
    set: {iterations: 2}
    metrics: {exact_gap: {kind: loop_gap}}
  - label: four-bar-2-relaxed
    scene: ../scenes/four-bar.yaml
    set: {iterations: 2, relaxation: 1.6}
    metrics: {exact_gap: {kind: loop_gap}}
  - label: four-bar-eliminated
    scene: ../scenes/four-bar.yaml
    set: {enable_bilateral_preelimination: true}
    metrics: {exact_gap: {kind: loop_gap}}
  - label: arm
    scene: ../scenes/arm.yaml
    set: {}
    metrics: {exact_error: {kind: tracking_error, unit: deg, from: 0.2}}
  - label: arm-rows
    scene: ../scenes/arm.yaml
    set: {drive_mode: rows, iterations: 4}
    metrics: {exact_error: {kind: tracking_error, unit: deg, from: 0.2}}
  - label: chain
    scene: ../scenes/chain.yaml
    set: {duration: 1}
    metrics: {exact_swing: {kind: drift, body: link.last, reduce: final}}
  - label: gripper
    scene: ../scenes/gripper.yaml
    set: {enable_joint_limits: true}
    metrics: {exact_lift: {kind: hop, body: object, reduce: final}}
  - label: floating-base
    scene: ../scenes/floating-base.yaml
    set: {}
    metrics: {exact_dip: {kind: sag, body: torso, reduce: max, from: 1}}
  - label: tower-1
    set: {iterations: 8, relaxation: 1.2, substeps: 6}
    scene:
      ground: true
      duration: 3
      material: {mu: 0.473}
      bodies:
        - {box: [0.157, 0.148, 0.12], position: [0.00386, 0.00919, 0.12], rpy: [0, 0, -0.201], density: 2760.0}
        - {box: [0.136, 0.127, 0.127], position: [0.01349, 0.00559, 0.367], rpy: [0, 0, -0.0565], density: 1010.0}
        - {name: top, box: [0.116, 0.147, 0.105], position: [0.02617, -0.00349, 0.599], rpy: [0, 0, 0.0553], density: 3050.0}
      metrics: {settled_sag: {kind: sag, body: top, reduce: mean, from: 1.5}, stands: {kind: expression, body: top, value: "z > 0.9 * z0"}}
  - label: tower-2
    set: {iterations: 24, baumgarte: 0.1, velocity_iterations: 2, contact_regularization: 0.1}
    scene:
      ground: true
      duration: 3
      material: {mu: 0.62}
      bodies:
        - {box: [0.171, 0.171, 0.131], position: [0.0, -0.00314, 0.131], rpy: [0, 0, 0.32], density: 2590.0}
        - {box: [0.167, 0.172, 0.182], position: [0.0, 0.0138, 0.444], rpy: [0, 0, 0.00956], density: 2110.0}
        - {name: top, box: [0.184, 0.16, 0.167], position: [0.0, -0.0087, 0.793], rpy: [0, 0, -0.189], density: 2540.0}
      metrics: {settled_sag: {kind: sag, body: top, reduce: mean, from: 1.5}, stands: {kind: expression, body: top, value: "z > 0.9 * z0"}}
  - label: tower-3
    set: {iterations: 6, relaxation: 1.4, baumgarte: 0.1}
    scene:
      ground: true
      duration: 3
      material: {mu: 0.795}
      bodies:
        - {box: [0.0377, 0.0381, 0.0396], position: [0.01709, 0.000589, 0.0396], rpy: [0, 0, 0.471], density: 1540.0}
        - {box: [0.037, 0.0337, 0.0495], position: [0.0317, -0.0021, 0.1287], rpy: [0, 0, -0.225], density: 3430.0}
        - {box: [0.0349, 0.0458, 0.0453], position: [0.0431, -0.00205, 0.2235], rpy: [0, 0, 0.0334], density: 2600.0}
        - {box: [0.0382, 0.0471, 0.043], position: [0.05175, -0.00338, 0.3118], rpy: [0, 0, -0.493], density: 1940.0}
        - {box: [0.04, 0.0452, 0.0467], position: [0.06065, -0.000691, 0.4015], rpy: [0, 0, 0.0299], density: 2910.0}
        - {box: [0.0337, 0.05, 0.0489], position: [0.06849, -0.00396, 0.4971], rpy: [0, 0, -0.214], density: 1130.0}
        - {name: top, box: [0.0511, 0.0516, 0.0432], position: [0.08729, 0.000559, 0.5892], rpy: [0, 0, 0.119], density: 2640.0}
      metrics: {settled_sag: {kind: sag, body: top, reduce: mean, from: 1.5}, stands: {kind: expression, body: top, value: "z > 0.9 * z0"}}
  - label: tower-4
    set: {iterations: 6}
    scene:
      ground: true
      duration: 3
      material: {mu: 0.795}
      bodies:
        - {box: [0.099, 0.0984, 0.0876], position: [0.00588, 0.00589, 0.0876], rpy: [0, 0, 0.365], density: 2320.0}
        - {box: [0.0694, 0.0672, 0.0922], position: [0.01204, -0.00319, 0.2674], rpy: [0, 0, -0.153], density: 1770.0}
        - {box: [0.0964, 0.0667, 0.0848], position: [0.01484, 0.000277, 0.4444], rpy: [0, 0, -0.422], density: 3730.0}
        - {name: top, box: [0.0886, 0.0831, 0.0654], position: [0.0164, -0.00185, 0.5946], rpy: [0, 0, 0.415], density: 2220.0}
      metrics: {settled_sag: {kind: sag, body: top, reduce: mean, from: 1.5}, stands: {kind: expression, body: top, value: "z > 0.9 * z0"}}
  - label: tower-5
    set: {iterations: 16, relaxation: 1.2}
    scene:
      ground: true
      duration: 3
      material: {mu: 0.591}
      bodies:
        - {box: [0.127, 0.0949, 0.091], position: [0.00712, -0.00983, 0.091], rpy: [0, 0, -0.361], density: 3830.0}
        - {box: [0.0898, 0.102, 0.108], position: [0.01613, 0.00558, 0.29], rpy: [0, 0, -0.129], density: 1720.0}
        - {box: [0.122, 0.0979, 0.105], position: [0.02139, 0.00541, 0.503], rpy: [0, 0, 0.211], density: 3370.0}
        - {box: [0.0825, 0.133, 0.117], position: [0.02636, -0.00847, 0.725], rpy: [0, 0, -0.21], density: 2490.0}
        - {name: top, box: [0.102, 0.1, 0.108], position: [0.03576, -0.00823, 0.95], rpy: [0, 0, -0.476], density: 2760.0}
      metrics: {settled_sag: {kind: sag, body: top, reduce: mean, from: 1.5}, stands: {kind: expression, body: top, value: "z > 0.9 * z0"}}
  - label: tower-6
    set: {iterations: 6}
    scene:
      ground: true
      duration: 3
      material: {mu: 0.756}
      bodies:
        - {box: [0.0573, 0.0572, 0.0466], position: [0.0, 0.000504, 0.0466], rpy: [0, 0, -0.186], density: 2410.0}
        - {box: [0.0482, 0.0416, 0.0514], position: [0.0, -0.00215, 0.1446], rpy: [0, 0, 0.172], density: 942.0}
        - {name: top, box: [0.0576, 0.0398, 0.0503], position: [0.0, 0.00239, 0.2463], rpy: [0, 0, -0.131], density: 1630.0}
      metrics: {settled_sag: {kind: sag, body: top, reduce: mean, from: 1.5}, stands: {kind: expression, body: top, value: "z > 0.9 * z0"}}
  - label: tower-7
    set: {iterations: 16, baumgarte: 0.3}
    scene:
      ground: true
      duration: 3
      material: {mu: 0.553}
      bodies:
        - {box: [0.0449, 0.034, 0.0336], position: [0.00202, 0.00178, 0.0336], rpy: [0, 0, -0.0151], density: 2110.0}
        - {box: [0.0425, 0.0383, 0.0405], position: [0.00414, -0.000595, 0.1077], rpy: [0, 0, -0.0367], density: 1210.0}
        - {box: [0.0437, 0.0511, 0.0473], position: [0.01039, -0.000411, 0.1955], rpy: [0, 0, -0.0337], density: 536.0}
        - {box: [0.0337, 0.0487, 0.0502], position: [0.01334, -0.00403, 0.293], rpy: [0, 0, 0.0348], density: 2830.0}
        - {box: [0.0387, 0.05, 0.0505], position: [0.01789, 0.00394, 0.3937], rpy: [0, 0, -0.129], density: 1070.0}
        - {name: top, box: [0.0332, 0.0512, 0.0442], position: [0.0221, 0.00172, 0.4884], rpy: [0, 0, 0.0764], density: 2130.0}
      metrics: {settled_sag: {kind: sag, body: top, reduce: mean, from: 1.5}, stands: {kind: expression, body: top, value: "z > 0.9 * z0"}}
  - label: tower-8
    set: {iterations: 24, relaxation: 0.8, baumgarte: 0.3}
    scene:
      ground: true
      duration: 3
      material: {mu: 0.934}
      bodies:
        - {box: [0.0862, 0.0823, 0.111], position: [0.00546, 0.00416, 0.111], rpy: [0, 0, 0.242], density: 2860.0}
        - {box: [0.0951, 0.117, 0.0824], position: [0.02416, 0.0101, 0.3044], rpy: [0, 0, -0.165], density: 436.0}
        - {box: [0.13, 0.0848, 0.0839], position: [0.03099, 0.00226, 0.4707], rpy: [0, 0, 0.347], density: 1570.0}
        - {box: [0.118, 0.131, 0.123], position: [0.04286, -0.00113, 0.6776], rpy: [0, 0, -0.368], density: 3040.0}
        - {name: top, box: [0.0942, 0.12, 0.104], position: [0.05962, -0.00936, 0.9046], rpy: [0, 0, 0.206], density: 3040.0}
      metrics: {settled_sag: {kind: sag, body: top, reduce: mean, from: 1.5}, stands: {kind: expression, body: top, value: "z > 0.9 * z0"}}
  - label: tower-9
    set: {iterations: 24, relaxation: 1.4}
    scene:
      ground: true
      duration: 3
      material: {mu: 0.866}
      bodies:
        - {box: [0.0633, 0.0719, 0.063], position: [0.0, -0.0017, 0.063], rpy: [0, 0, 0.00403], density: 1470.0}
        - {box: [0.0588, 0.063, 0.0693], position: [0.0, -0.00178, 0.1953], rpy: [0, 0, 0.465], density: 2380.0}
        - {box: [0.0669, 0.0564, 0.0565], position: [0.0, 0.00186, 0.3211], rpy: [0, 0, -0.466], density: 1850.0}
        - {box: [0.0706, 0.0565, 0.0634], position: [0.0, 0.00535, 0.441], rpy: [0, 0, -0.157], density: 3910.0}
        - {box: [0.0512, 0.0694, 0.0639], position: [0.0, 0.00519, 0.5683], rpy: [0, 0, 0.337], density: 3010.0}
        - {name: top, box: [0.0483, 0.0538, 0.0657], position: [0.0, -0.0053, 0.6979], rpy: [0, 0, 0.346], density: 898.0}
      metrics: {settled_sag: {kind: sag, body: top, reduce: mean, from: 1.5}, stands: {kind: expression, body: top, value: "z > 0.9 * z0"}}
  - label: tower-10
    set: {iterations: 6, velocity_iterations: 2}
    scene:
      ground: true
      duration: 3
      material: {mu: 0.438}
      bodies:
        - {box: [0.0909, 0.0707, 0.0681], position: [0.00684, 0.00108, 0.0681], rpy: [0, 0, 0.439], density: 3910.0}
        - {box: [0.103, 0.1, 0.0654], position: [0.00975, -0.00641, 0.2016], rpy: [0, 0, 0.402], density: 2350.0}
        - {box: [0.0668, 0.0702, 0.0742], position: [0.01655, 0.00711, 0.3412], rpy: [0, 0, 0.101], density: 1160.0}
        - {box: [0.0641, 0.101, 0.0889], position: [0.02175, 0.000349, 0.5043], rpy: [0, 0, -0.471], density: 1720.0}
        - {box: [0.0872, 0.0924, 0.0855], position: [0.02492, 0.000926, 0.6787], rpy: [0, 0, 0.476], density: 2090.0}
        - {box: [0.101, 0.103, 0.0848], position: [0.02864, 0.00768, 0.849], rpy: [0, 0, -0.356], density: 3680.0}
        - {name: top, box: [0.0641, 0.1, 0.0889], position: [0.03231, -8.7e-05, 1.0227], rpy: [0, 0, -0.278], density: 3100.0}
      metrics: {settled_sag: {kind: sag, body: top, reduce: mean, from: 1.5}, stands: {kind: expression, body: top, value: "z > 0.9 * z0"}}
  - label: tower-11
    set: {iterations: 12}
    scene:
      ground: true
      duration: 3
      material: {mu: 0.801}
      bodies:
        - {box: [0.122, 0.0991, 0.107], position: [0.00533, 0.00118, 0.107], rpy: [0, 0, -0.285], density: 2060.0}
        - {box: [0.0847, 0.0829, 0.0995], position: [0.01247, 0.0025, 0.3135], rpy: [0, 0, 0.484], density: 1200.0}
        - {box: [0.0838, 0.123, 0.0916], position: [0.0167, -0.00142, 0.5046], rpy: [0, 0, 0.14], density: 2560.0}
        - {box: [0.11, 0.113, 0.0928], position: [0.02367, 0.000357, 0.689], rpy: [0, 0, -0.385], density: 897.0}
        - {name: top, box: [0.0968, 0.0891, 0.126], position: [0.03386, 0.00872, 0.9078], rpy: [0, 0, -0.32], density: 1530.0}
      metrics: {settled_sag: {kind: sag, body: top, reduce: mean, from: 1.5}, stands: {kind: expression, body: top, value: "z > 0.9 * z0"}}
  - label: tower-12
    set: {iterations: 8, substeps: 6, baumgarte: 0.1}
    scene:
      ground: true
      duration: 3
      material: {mu: 0.898}
      bodies:
        - {box: [0.155, 0.159, 0.156], position: [0.0, -0.000295, 0.156], rpy: [0, 0, -0.48], density: 3460.0}
        - {box: [0.111, 0.147, 0.12], position: [0.0, -0.00894, 0.432], rpy: [0, 0, -0.2], density: 3690.0}
        - {box: [0.127, 0.115, 0.155], position: [0.0, 0.004, 0.707], rpy: [0, 0, -0.275], density: 1570.0}
        - {name: top, box: [0.149, 0.145, 0.122], position: [0.0, 0.00819, 0.984], rpy: [0, 0, 0.167], density: 784.0}
      metrics: {settled_sag: {kind: sag, body: top, reduce: mean, from: 1.5}, stands: {kind: expression, body: top, value: "z > 0.9 * z0"}}
  - label: tower-13
    set: {iterations: 24, relaxation: 0.8, substeps: 6, baumgarte: 0.3, velocity_iterations: 2}
    scene:
      ground: true
      duration: 3
      material: {mu: 0.538}
      bodies:
        - {box: [0.0589, 0.0785, 0.0678], position: [0.02354, 0.00197, 0.0678], rpy: [0, 0, -0.205], density: 2100.0}
        - {box: [0.0659, 0.0687, 0.069], position: [0.03691, -0.00156, 0.2046], rpy: [0, 0, -0.49], density: 3890.0}
        - {box: [0.0572, 0.0501, 0.0733], position: [0.0658, -0.00373, 0.3469], rpy: [0, 0, -0.31], density: 2680.0}
        - {name: top, box: [0.0735, 0.0497, 0.0623], position: [0.08173, -0.00498, 0.4825], rpy: [0, 0, 0.487], density: 777.0}
      metrics: {settled_sag: {kind: sag, body: top, reduce: mean, from: 1.5}, stands: {kind: expression, body: top, value: "z > 0.9 * z0"}}
  - label: tower-14
    set: {iterations: 12}
    scene:
      ground: true
      duration: 3
      material: {mu: 0.758}
      bodies:
        - {box: [0.0884, 0.0595, 0.0631], position: [0.00263, 0.00453, 0.0631], rpy: [0, 0, 0.236], density: 950.0}
        - {box: [0.078, 0.0767, 0.085], position: [0.00866, -0.000129, 0.2112], rpy: [0, 0, 0.0726], density: 3930.0}
        - {box: [0.0793, 0.0598, 0.0935], position: [0.01484, -0.0041, 0.3897], rpy: [0, 0, 0.113], density: 2900.0}
        - {box: [0.0841, 0.0704, 0.0621], position: [0.01826, 0.00458, 0.5453], rpy: [0, 0, -0.469], density: 2970.0}
        - {name: top, box: [0.0866, 0.0762, 0.083], position: [0.01998, 0.00436, 0.6904], rpy: [0, 0, 0.0946], density: 2600.0}
      metrics: {settled_sag: {kind: sag, body: top, reduce: mean, from: 1.5}, stands: {kind: expression, body: top, value: "z > 0.9 * z0"}}
  - label: tower-15
    set: {iterations: 16, relaxation: 1.4, substeps: 4, baumgarte: 0.1, contact_regularization: 0.02}
    scene:
      ground: true
      duration: 3
      material: {mu: 0.48}
      bodies:
        - {box: [0.142, 0.125, 0.174], position: [0.0, -0.00795, 0.174], rpy: [0, 0, -0.35], density: 3280.0}
        - {box: [0.166, 0.184, 0.133], position: [0.0, -0.011, 0.481], rpy: [0, 0, 0.127], density: 1860.0}
        - {name: top, box: [0.19, 0.154, 0.144], position: [0.0, -0.0055, 0.758], rpy: [0, 0, -0.426], density: 3610.0}
      metrics: {settled_sag: {kind: sag, body: top, reduce: mean, from: 1.5}, stands: {kind: expression, body: top, value: "z > 0.9 * z0"}}
  - label: tower-16
    set: {iterations: 6, contact_regularization: 0.02}
    scene:
      ground: true
      duration: 3
      material: {mu: 0.706}
      bodies:
        - {box: [0.0924, 0.099, 0.101], position: [0.01594, 0.0094, 0.101], rpy: [0, 0, -0.353], density: 1030.0}
        - {box: [0.103, 0.123, 0.123], position: [0.03476, 0.00935, 0.325], rpy: [0, 0, 0.0703], density: 3960.0}
        - {box: [0.0957, 0.128, 0.127], position: [0.05618, 0.00661, 0.575], rpy: [0, 0, 0.0455], density: 2120.0}
        - {name: top, box: [0.135, 0.112, 0.0921], position: [0.06385, 0.0105, 0.7941], rpy: [0, 0, 0.0674], density: 1720.0}
      metrics: {settled_sag: {kind: sag, body: top, reduce: mean, from: 1.5}, stands: {kind: expression, body: top, value: "z > 0.9 * z0"}}
  - label: slope-1
    set: {iterations: 6, relaxation: 1.2, contact_friction_position_iterations: 3, friction_anchor_beta: 0}
    scene:
      ground: true
      duration: 1.5
      material: {mu: 0.318}
      bodies:
        - {type: static, box: [2.5, 0.5, 0.05], position: [0, 0, 2], rpy: [0, 0.3365, 0]}
        - {name: box, box: [0.138, 0.0883, 0.0466], position: [0.0318959, 0, 2.0911823], rpy: [0, 0.3365, 0], density: 1080.0}
      metrics: {settled_slip: {kind: slip}, stands: {kind: expression, body: box, value: "settled_slip < 100"}}
  - label: slope-2
    set: {iterations: 12, relaxation: 1.2, contact_friction_position_iterations: -1, friction_anchor_beta: 0}
    scene:
      ground: true
      duration: 1.5
      material: {mu: 0.218}
      bodies:
        - {type: static, box: [2.5, 0.5, 0.05], position: [0, 0, 2], rpy: [0, 0.2042, 0]}
        - {name: box, box: [0.115, 0.0815, 0.0261], position: [0.0154319, 0, 2.0745189], rpy: [0, 0.2042, 0], density: 1880.0}
      metrics: {settled_slip: {kind: slip}, stands: {kind: expression, body: box, value: "settled_slip < 100"}}
  - label: slope-3
    set: {iterations: 6, velocity_iterations: 2, contact_friction_position_iterations: 2, friction_anchor_beta: 0}
    scene:
      ground: true
      duration: 1.5
      material: {mu: 0.692}
      bodies:
        - {type: static, box: [2.5, 0.5, 0.05], position: [0, 0, 2], rpy: [0, 0.3331, 0]}
        - {name: box, box: [0.107, 0.131, 0.0481], position: [0.0320762, 0, 2.0927078], rpy: [0, 0.3331, 0], density: 5280.0}
      metrics: {settled_slip: {kind: slip}, stands: {kind: expression, body: box, value: "settled_slip < 100"}}
  - label: slope-4
    set: {iterations: 24, contact_friction_position_iterations: 1}
    scene:
      ground: true
      duration: 1.5
      material: {mu: 0.305}
      bodies:
        - {type: static, box: [2.5, 0.5, 0.05], position: [0, 0, 2], rpy: [0, 0.282, 0]}
        - {name: box, box: [0.0726, 0.0868, 0.0226], position: [0.0202029, 0, 2.0697324], rpy: [0, 0.282, 0], density: 1420.0}
      metrics: {settled_slip: {kind: slip}, stands: {kind: expression, body: box, value: "settled_slip < 100"}}
  - label: slope-5
    set: {iterations: 16, velocity_iterations: 2, contact_friction_position_iterations: 2, friction_anchor_beta: 0}
    scene:
      ground: true
      duration: 1.5
      material: {mu: 0.649}
      bodies:
        - {type: static, box: [2.5, 0.5, 0.05], position: [0, 0, 2], rpy: [0, 0.5525, 0]}
        - {name: box, box: [0.125, 0.0521, 0.0348], position: [0.0445045, 0, 2.072183], rpy: [0, 0.5525, 0], density: 6000.0}
      metrics: {settled_slip: {kind: slip}, stands: {kind: expression, body: box, value: "settled_slip < 100"}}
  - label: slope-6
    set: {iterations: 8, relaxation: 0.8, contact_friction_position_iterations: -1, friction_anchor_beta: 0}
    scene:
      ground: true
      duration: 1.5
      material: {mu: 0.4}
      bodies:
        - {type: static, box: [2.5, 0.5, 0.05], position: [0, 0, 2], rpy: [0, 0.3097, 0]}
        - {name: box, box: [0.08, 0.087, 0.0223], position: [0.0220351, 0, 2.0688603], rpy: [0, 0.3097, 0], density: 2880.0}
      metrics: {settled_slip: {kind: slip}, stands: {kind: expression, body: box, value: "settled_slip < 100"}}
  - label: slope-7
    set: {iterations: 6, substeps: 4, velocity_iterations: 2, contact_regularization: 0.1, contact_friction_position_iterations: 3, friction_anchor_beta: 0}
    scene:
      ground: true
      duration: 1.5
      material: {mu: 0.39}
      bodies:
        - {type: static, box: [2.5, 0.5, 0.05], position: [0, 0, 2], rpy: [0, 0.4053, 0]}
        - {name: box, box: [0.0747, 0.0481, 0.0329], position: [0.032687, 0, 2.0761838], rpy: [0, 0.4053, 0], density: 5580.0}
      metrics: {settled_slip: {kind: slip}, stands: {kind: expression, body: box, value: "settled_slip < 100"}}
  - label: slope-8
    set: {iterations: 24, relaxation: 1.4, contact_friction_position_iterations: 1, friction_anchor_beta: 0}
    scene:
      ground: true
      duration: 1.5
      material: {mu: 0.528}
      bodies:
        - {type: static, box: [2.5, 0.5, 0.05], position: [0, 0, 2], rpy: [0, 0.5262, 0]}
        - {name: box, box: [0.13, 0.112, 0.0309], position: [0.0406321, 0, 2.069956], rpy: [0, 0.5262, 0], density: 1350.0}
      metrics: {settled_slip: {kind: slip}, stands: {kind: expression, body: box, value: "settled_slip < 100"}}
  - label: slope-9
    set: {iterations: 16, contact_friction_position_iterations: 1}
    scene:
      ground: true
      duration: 1.5
      material: {mu: 0.371}
      bodies:
        - {type: static, box: [2.5, 0.5, 0.05], position: [0, 0, 2], rpy: [0, 0.3223, 0]}
        - {name: box, box: [0.0791, 0.0548, 0.0203], position: [0.0222675, 0, 2.0666802], rpy: [0, 0.3223, 0], density: 6300.0}
      metrics: {settled_slip: {kind: slip}, stands: {kind: expression, body: box, value: "settled_slip < 100"}}
  - label: slope-10
    set: {iterations: 8, velocity_iterations: 2, contact_friction_position_iterations: 2}
    scene:
      ground: true
      duration: 1.5
      material: {mu: 0.591}
      bodies:
        - {type: static, box: [2.5, 0.5, 0.05], position: [0, 0, 2], rpy: [0, 0.4417, 0]}
        - {name: box, box: [0.0611, 0.091, 0.0241], position: [0.031676, 0, 2.0669883], rpy: [0, 0.4417, 0], density: 4310.0}
      metrics: {settled_slip: {kind: slip}, stands: {kind: expression, body: box, value: "settled_slip < 100"}}
  - label: drop-1
    set: {iterations: 12, relaxation: 1.4, baumgarte: 0.3, velocity_iterations: 2}
    scene:
      ground: true
      material: {restitution: 0.779, mu: 0.32, density: 3470.0}
      bodies:
        - {sphere: 0.179, position: [0, 0, 1.339], velocity: [-0.493, 0.883, 0], angular_velocity: [-0.363, -1.13, -4.37]}
      metrics: {exact_bounce: {kind: bounce, rest_z: 0.179}, exact_travel: {kind: drift}}
  - label: drop-2
    set: {iterations: 24, substeps: 12, baumgarte: 0.3}
    scene:
      ground: true
      material: {restitution: 0.819, mu: 0.532, density: 1780.0}
      bodies:
        - {sphere: 0.178, position: [0, 0, 1.208], velocity: [0.798, -0.644, 0], angular_velocity: [-5.91, -3.27, 2.7]}
      metrics: {exact_bounce: {kind: bounce, rest_z: 0.178}, exact_travel: {kind: drift}}
  - label: drop-3
    set: {iterations: 24, relaxation: 0.8, velocity_iterations: 2, contact_regularization: 0.02}
    scene:
      ground: true
      material: {restitution: 0.334, mu: 0.709, density: 3190.0}
      bodies:
        - {sphere: 0.158, position: [0, 0, 0.707], velocity: [0.591, 0.937, 0], angular_velocity: [-7.32, 2.46, -1.67]}
      metrics: {exact_bounce: {kind: bounce, rest_z: 0.158}, exact_travel: {kind: drift}}
  - label: drop-4
    set: {iterations: 12, velocity_iterations: 2, contact_regularization: 0.1}
    scene:
      ground: true
      material: {restitution: 0.432, mu: 0.346, density: 3870.0}
      bodies:
        - {sphere: 0.0495, position: [0, 0, 0.2585], velocity: [0.492, -0.315, 0], angular_velocity: [7.67, -7.42, 9.21]}
      metrics: {exact_bounce: {kind: bounce, rest_z: 0.0495}, exact_travel: {kind: drift}}
  - label: drop-5
    set: {iterations: 12, velocity_iterations: 2, contact_regularization: 0.02}
    scene:
      ground: true
      material: {restitution: 0.358, mu: 0.592, density: 1650.0}
      bodies:
        - {sphere: 0.0477, position: [0, 0, 1.4277], velocity: [0.727, 0.104, 0], angular_velocity: [6.85, 6.78, -1.76]}
      metrics: {exact_bounce: {kind: bounce, rest_z: 0.0477}, exact_travel: {kind: drift}}
  - label: drop-6
    set: {iterations: 24, velocity_iterations: 2}
    scene:
      ground: true
      material: {restitution: 0.614, mu: 0.643, density: 1340.0}
      bodies:
        - {sphere: 0.162, position: [0, 0, 1.572], velocity: [0.119, 0.306, 0], angular_velocity: [-5.71, 7.1, 2.9]}
      metrics: {exact_bounce: {kind: bounce, rest_z: 0.162}, exact_travel: {kind: drift}}
  - label: drop-7
    set: {iterations: 24, contact_regularization: 0.02}
    scene:
      ground: true
      material: {restitution: 0.774, mu: 0.619, density: 6430.0}
      bodies:
        - {sphere: 0.0651, position: [0, 0, 0.5471], velocity: [0.818, 0.274, 0], angular_velocity: [6.46, -3.54, 5.03]}
      metrics: {exact_bounce: {kind: bounce, rest_z: 0.0651}, exact_travel: {kind: drift}}
  - label: drop-8
    set: {iterations: 24, baumgarte: 0.3}
    scene:
      ground: true
      material: {restitution: 0.539, mu: 0.963, density: 7600.0}
      bodies:
        - {sphere: 0.0917, position: [0, 0, 1.5817], velocity: [-0.211, -0.125, 0], angular_velocity: [5.42, -2.56, -3.05]}
      metrics: {exact_bounce: {kind: bounce, rest_z: 0.0917}, exact_travel: {kind: drift}}
  - label: pile-1
    set: {iterations: 6, relaxation: 1.4, substeps: 6, baumgarte: 0.1, velocity_iterations: 2}
    scene:
      ground: true
      duration: 2.5
      material: {mu: 0.811, gap: 0.01}
      bodies:
        - {name: box, repeat: {i: 2, j: 2, k: 3}, box: [0.0611, 0.0602, 0.052], position: ["0.1664 * i", "0.1664 * j", "0.052 * (1.4 + 2.8 * k)"], rpy: ["0.076 * (i - k)", "0.076 * j", "0.3 * k"], density: "1050.0 * (1 + k)"}
      metrics: {settled_sag: {kind: sag, body: box.last, rest_z: "0.052 * (2 * 3 - 1)", reduce: mean, from: 1.5}, stands: {kind: expression, body: box.last, value: "z > 0.9 * 0.052 * (2 * 3 - 1)"}, rows: {kind: rows}}
  - label: pile-2
    set: {iterations: 8}
    scene:
      ground: true
      duration: 2.5
      material: {mu: 0.587, gap: 0.1}
      bodies:
        - {name: box, repeat: {i: 3, j: 2, k: 2}, box: [0.0408, 0.0403, 0.0343], position: ["0.1098 * i", "0.1098 * j", "0.0343 * (1.4 + 2.8 * k)"], rpy: ["0.0916 * (i - k)", "0.0916 * j", "0.3 * k"], density: "813.0 * (1 + k)"}
      metrics: {settled_sag: {kind: sag, body: box.last, rest_z: "0.0343 * (2 * 2 - 1)", reduce: mean, from: 1.5}, stands: {kind: expression, body: box.last, value: "z > 0.9 * 0.0343 * (2 * 2 - 1)"}, rows: {kind: rows}}
  - label: pile-3
    set: {iterations: 8}
    scene:
      ground: true
      duration: 2.5
      material: {mu: 0.602, gap: 0.01}
      bodies:
        - {name: box, repeat: {i: 3, j: 2, k: 3}, box: [0.0627, 0.0723, 0.064], position: ["0.2048 * i", "0.2048 * j", "0.064 * (1.4 + 2.8 * k)"], rpy: ["0.0883 * (i - k)", "0.0883 * j", "0.3 * k"], density: "1570.0 * (1 + k)"}
      metrics: {settled_sag: {kind: sag, body: box.last, rest_z: "0.064 * (2 * 3 - 1)", reduce: mean, from: 1.5}, stands: {kind: expression, body: box.last, value: "z > 0.9 * 0.064 * (2 * 3 - 1)"}, rows: {kind: rows}}
  - label: pile-4
    set: {iterations: 16, substeps: 16, velocity_iterations: 2}
    scene:
      ground: true
      duration: 2.5
      material: {mu: 0.675, gap: 0.1}
      bodies:
        - {name: box, repeat: {i: 3, j: 2, k: 3}, box: [0.0284, 0.0335, 0.0303], position: ["0.097 * i", "0.097 * j", "0.0303 * (1.4 + 2.8 * k)"], rpy: ["0.0578 * (i - k)", "0.0578 * j", "0.3 * k"], density: "716.0 * (1 + k)"}
      metrics: {settled_sag: {kind: sag, body: box.last, rest_z: "0.0303 * (2 * 3 - 1)", reduce: mean, from: 1.5}, stands: {kind: expression, body: box.last, value: "z > 0.9 * 0.0303 * (2 * 3 - 1)"}, rows: {kind: rows}}
  - label: pile-5
    set: {iterations: 24}
    scene:
      ground: true
      duration: 2.5
      material: {mu: 0.636, gap: 0.01}
      bodies:
        - {name: box, repeat: {i: 3, j: 2, k: 3}, box: [0.0545, 0.0583, 0.0575], position: ["0.184 * i", "0.184 * j", "0.0575 * (1.4 + 2.8 * k)"], rpy: ["0.0207 * (i - k)", "0.0207 * j", "0.3 * k"], density: "967.0 * (1 + k)"}
      metrics: {settled_sag: {kind: sag, body: box.last, rest_z: "0.0575 * (2 * 3 - 1)", reduce: mean, from: 1.5}, stands: {kind: expression, body: box.last, value: "z > 0.9 * 0.0575 * (2 * 3 - 1)"}, rows: {kind: rows}}
  - label: pile-6
    set: {iterations: 16, velocity_iterations: 2}
    scene:
      ground: true
      duration: 2.5
      material: {mu: 0.873, gap: 0.01}
      bodies:
        - {name: box, repeat: {i: 3, j: 2, k: 2}, box: [0.0637, 0.075, 0.0704], position: ["0.2253 * i", "0.2253 * j", "0.0704 * (1.4 + 2.8 * k)"], rpy: ["0.0297 * (i - k)", "0.0297 * j", "0.3 * k"], density: "1160.0 * (1 + k)"}
      metrics: {settled_sag: {kind: sag, body: box.last, rest_z: "0.0704 * (2 * 2 - 1)", reduce: mean, from: 1.5}, stands: {kind: expression, body: box.last, value: "z > 0.9 * 0.0704 * (2 * 2 - 1)"}, rows: {kind: rows}}
  - label: robot-1
    set: {iterations: 8, drive_mode: augmented, enable_joint_limits: true}
    scene:
      ground: true
      bodies:
        - {name: link0, box: [0.1, 0.02, 0.03], mass: 1.79, collide: false, joint: {type: prismatic, axis: [0.407, 0.444, -0.909], parent: world, parent_anchor: [0.1, 0, 5], child_anchor: [-0.1, 0, 0], limits: [-0.393, 0.194], target: -0.421, ke: 369.0, kd: 6.03, effort_limit: 24.1, armature: 0.0364}}
        - {name: link1, box: [0.1, 0.02, 0.03], mass: 1.1, collide: false, joint: {type: prismatic, axis: [-0.633, -0.529, -0.19], parent: link0, parent_anchor: [0.1, 0, 0], child_anchor: [-0.1, 0, 0], limits: [-0.334, 0.147], target: -0.0987, ke: 388.0, kd: 6.06, effort_limit: 26.4, armature: 0.0261}}
        - {name: link2, box: [0.1, 0.02, 0.03], mass: 1.0, collide: false, joint: {type: revolute, axis: [-0.0243, -0.198, 0.695], parent: link1, parent_anchor: [0.1, 0, 0], child_anchor: [-0.1, 0, 0], limits: [-0.276, 0.2], target: 0.413, ke: 94.8, kd: 6.92, effort_limit: 28.1, armature: 0.0286}}
      metrics: {exact_path: {kind: slip, body: link2, reduce: mean}}
  - label: robot-2
    set: {iterations: 16, baumgarte: 0.3, drive_mode: augmented, enable_joint_limits: true}
    scene:
      ground: true
      bodies:
        - {name: link0, box: [0.1, 0.02, 0.03], mass: 0.936, collide: false, joint: {type: revolute, axis: [-0.23, -0.511, 0.0792], parent: world, parent_anchor: [0.1, 0, 5], child_anchor: [-0.1, 0, 0], limits: [-0.41, 0.339], target: -0.33, ke: 168.0, kd: 8.86, effort_limit: 44.9, armature: 0.00965}}
        - {name: link1, box: [0.1, 0.02, 0.03], mass: 0.39, collide: false, joint: {type: revolute, axis: [0.33, 0.393, -0.225], parent: link0, parent_anchor: [0.1, 0, 0], child_anchor: [-0.1, 0, 0], limits: [-0.334, 0.143], target: 0.0927, ke: 142.0, kd: 3.72, effort_limit: 56.4, armature: 0.033}}
      metrics: {exact_path: {kind: slip, body: link1, reduce: mean}}
  - label: robot-3
    set: {iterations: 6, relaxation: 1.2, drive_mode: rows, enable_joint_limits: true}
    scene:
      ground: true
      bodies:
        - {name: link0, box: [0.1, 0.02, 0.03], mass: 1.38, collide: false, joint: {type: revolute, axis: [-0.838, 0.845, -0.663], parent: world, parent_anchor: [0.1, 0, 5], child_anchor: [-0.1, 0, 0], limits: [-0.318, 0.495], target: 0.331, ke: 131.0, kd: 1.52, effort_limit: 11.2, armature: 0.0425}}
        - {name: link1, box: [0.1, 0.02, 0.03], mass: 1.54, collide: false, joint: {type: revolute, axis: [-0.531, 0.282, 0.854], parent: link0, parent_anchor: [0.1, 0, 0], child_anchor: [-0.1, 0, 0], limits: [-0.188, 0.181], target: 0.581, ke: 363.0, kd: 7.72, effort_limit: 43.6, armature: 0.0102}}
        - {name: link2, box: [0.1, 0.02, 0.03], mass: 1.38, collide: false, joint: {type: revolute, axis: [0.797, 0.295, -0.301], parent: link1, parent_anchor: [0.1, 0, 0], child_anchor: [-0.1, 0, 0], limits: [-0.24, 0.237], target: -0.595, ke: 159.0, kd: 5.7, effort_limit: 37.6, armature: 0.0164}}
        - {name: link3, box: [0.1, 0.02, 0.03], mass: 1.55, collide: false, joint: {type: prismatic, axis: [0.0731, 0.217, -0.694], parent: link2, parent_anchor: [0.1, 0, 0], child_anchor: [-0.1, 0, 0], limits: [-0.492, 0.368], target: -0.567, ke: 267.0, kd: 3.6, effort_limit: 38.2, armature: 0.0476}}
      metrics: {exact_path: {kind: slip, body: link3, reduce: mean}}
  - label: robot-4
    set: {iterations: 6, velocity_iterations: 2, drive_mode: augmented, enable_joint_limits: true}
    scene:
      ground: true
      bodies:
        - {name: link0, box: [0.1, 0.02, 0.03], mass: 1.53, collide: false, joint: {type: prismatic, axis: [-0.244, 0.833, -0.712], parent: world, parent_anchor: [0.1, 0, 5], child_anchor: [-0.1, 0, 0], limits: [-0.323, 0.321], target: 0.209, ke: 263.0, kd: 6.44, effort_limit: 17.4, armature: 0.0136}}
        - {name: link1, box: [0.1, 0.02, 0.03], mass: 0.654, collide: false, joint: {type: revolute, axis: [-0.056, -0.777, -0.677], parent: link0, parent_anchor: [0.1, 0, 0], child_anchor: [-0.1, 0, 0], limits: [-0.291, 0.162], target: 0.181, ke: 82.2, kd: 5.98, effort_limit: 16.6, armature: 0.0132}}
        - {name: link2, box: [0.1, 0.02, 0.03], mass: 0.75, collide: false, joint: {type: prismatic, axis: [-0.838, 0.911, 0.287], parent: link1, parent_anchor: [0.1, 0, 0], child_anchor: [-0.1, 0, 0], limits: [-0.128, 0.447], target: 0.134, ke: 223.0, kd: 8.94, effort_limit: 56.2, armature: 0.0275}}
      metrics: {exact_path: {kind: slip, body: link2, reduce: mean}}
  - label: robot-5
    set: {iterations: 8, velocity_iterations: 2, contact_regularization: 0.1, drive_mode: rows, enable_joint_limits: true}
    scene:
      ground: true
      bodies:
        - {name: link0, box: [0.1, 0.02, 0.03], mass: 0.737, collide: false, joint: {type: revolute, axis: [-0.313, -0.421, -0.685], parent: world, parent_anchor: [0.1, 0, 5], child_anchor: [-0.1, 0, 0], limits: [-0.474, 0.426], target: -0.289, ke: 38.7, kd: 8.06, effort_limit: 24.6, armature: 0.0358}}
        - {name: link1, box: [0.1, 0.02, 0.03], mass: 0.704, collide: false, joint: {type: revolute, axis: [-0.0214, -0.487, 0.422], parent: link0, parent_anchor: [0.1, 0, 0], child_anchor: [-0.1, 0, 0], limits: [-0.29, 0.386], target: -0.248, ke: 161.0, kd: 1.83, effort_limit: 54.0, armature: 0.032}}
      metrics: {exact_path: {kind: slip, body: link1, reduce: mean}}
  - label: robot-6
    set: {iterations: 12, substeps: 12, drive_mode: rows, enable_joint_limits: true}
    scene:
      ground: true
      bodies:
        - {name: link0, box: [0.1, 0.02, 0.03], mass: 1.89, collide: false, joint: {type: revolute, axis: [-0.27, -0.752, -0.0445], parent: world, parent_anchor: [0.1, 0, 5], child_anchor: [-0.1, 0, 0], limits: [-0.148, 0.345], target: 0.0671, ke: 76.7, kd: 1.15, effort_limit: 22.0, armature: 0.00131}}
        - {name: link1, box: [0.1, 0.02, 0.03], mass: 0.895, collide: false, joint: {type: revolute, axis: [0.467, 0.637, 0.0228], parent: link0, parent_anchor: [0.1, 0, 0], child_anchor: [-0.1, 0, 0], limits: [-0.199, 0.21], target: -0.535, ke: 164.0, kd: 6.71, effort_limit: 39.5, armature: 0.0124}}
        - {name: link2, box: [0.1, 0.02, 0.03], mass: 1.67, collide: false, joint: {type: prismatic, axis: [-0.692, -0.0117, -0.186], parent: link1, parent_anchor: [0.1, 0, 0], child_anchor: [-0.1, 0, 0], limits: [-0.265, 0.43], target: 0.575, ke: 355.0, kd: 4.45, effort_limit: 29.3, armature: 0.0249}}
      metrics: {exact_path: {kind: slip, body: link2, reduce: mean}}
  - label: robot-7
    set: {iterations: 12, baumgarte: 0.1, contact_regularization: 0.1, drive_mode: augmented, enable_joint_limits: true}
    scene:
      ground: true
      bodies:
        - {name: link0, box: [0.1, 0.02, 0.03], mass: 1.16, collide: false, joint: {type: revolute, axis: [0.599, 0.0485, 0.323], parent: world, parent_anchor: [0.1, 0, 5], child_anchor: [-0.1, 0, 0], limits: [-0.337, 0.421], target: 0.338, ke: 270.0, kd: 2.09, effort_limit: 56.8, armature: 0.0244}}
        - {name: link1, box: [0.1, 0.02, 0.03], mass: 0.493, collide: false, joint: {type: revolute, axis: [-0.889, -0.509, 0.96], parent: link0, parent_anchor: [0.1, 0, 0], child_anchor: [-0.1, 0, 0], limits: [-0.274, 0.294], target: 0.588, ke: 69.4, kd: 8.94, effort_limit: 50.0, armature: 0.0032}}
      metrics: {exact_path: {kind: slip, body: link1, reduce: mean}}
  - label: robot-8
    set: {iterations: 8, substeps: 4, contact_regularization: 0.1, drive_mode: augmented, enable_joint_limits: true}
    scene:
      ground: true
      bodies:
        - {name: link0, box: [0.1, 0.02, 0.03], mass: 0.237, collide: false, joint: {type: revolute, axis: [-0.35, 0.612, -0.967], parent: world, parent_anchor: [0.1, 0, 5], child_anchor: [-0.1, 0, 0], limits: [-0.289, 0.112], target: -0.588, ke: 208.0, kd: 9.39, effort_limit: 10.9, armature: 0.0423}}
        - {name: link1, box: [0.1, 0.02, 0.03], mass: 0.541, collide: false, joint: {type: prismatic, axis: [-0.649, -0.175, 0.402], parent: link0, parent_anchor: [0.1, 0, 0], child_anchor: [-0.1, 0, 0], limits: [-0.397, 0.109], target: -0.452, ke: 396.0, kd: 6.17, effort_limit: 46.5, armature: 0.043}}
      metrics: {exact_path: {kind: slip, body: link1, reduce: mean}}
