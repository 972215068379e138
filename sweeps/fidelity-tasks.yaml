# The verdicts of `steel` beside the real Steel's, on curved shapes, meshes and robots in motion.
# Written by scripts/fidelity/draw_tasks.py with seed 1.
set: {worlds: 4, jitter_xy: 1e-4, jitter_yaw: 1e-3}
grid: {solver: [steel, newton.steel]}
gate: none
variants:
  - label: tower-1
    set: {substeps: 8, iterations: 32}
    limits: {sag_mm: {max: 2}, drift_mm: {max: 10}}
    scene:
      ground: true
      duration: 2
      material: {mu: 0.883}
      bodies:
        - {name: level0, box: [0.107, 0.103, 0.0513], position: [-0.00588, 0.00574, 0.0513], rpy: [0, 0, -0.255], density: 1350.0}
        - {name: level1, box: [0.0836, 0.102, 0.0637], position: [0.000278, -0.00674, 0.1663], rpy: [0, 0, -0.661], density: 1220.0}
        - {name: level2, box: [0.102, 0.081, 0.0792], position: [-0.00218, 0.000877, 0.3092], rpy: [0, 0, -0.757], density: 1240.0}
        - {name: level3, box: [0.0933, 0.0849, 0.0602], position: [-0.000642, 0.00619, 0.4486], rpy: [0, 0, 0.609], density: 1390.0}
        - {name: top, box: [0.0978, 0.0976, 0.0442], position: [-0.00653, -0.00184, 0.553], rpy: [0, 0, 0.661], density: 7690.0}
      metrics: {sag_mm: {kind: expression, body: top, value: "1000 * abs(z - z0)", reduce: max, from: 1}, drift_mm: {kind: expression, body: top, value: "1000 * hypot(x - x0, y - y0)", reduce: max}}
  - label: tower-2
    set: {substeps: 8, iterations: 4}
    limits: {sag_mm: {max: 2}, drift_mm: {max: 10}}
    scene:
      ground: true
      duration: 2
      material: {mu: 0.966}
      bodies:
        - {name: level0, cylinder: [0.061, 0.0349], position: [0.000373, 0.000596, 0.0349], rpy: [0, 0, 0.61], density: 1950.0}
        - {name: level1, cylinder: [0.0503, 0.0355], position: [-0.000239, 0.00442, 0.1053], rpy: [0, 0, 0.448], density: 1200.0}
        - {name: level2, cylinder: [0.0528, 0.0321], position: [0.0018, -0.00274, 0.1729], rpy: [0, 0, -0.96], density: 1810.0}
        - {name: level3, cylinder: [0.065, 0.0247], position: [-0.00122, 0.00405, 0.2297], rpy: [0, 0, 0.226], density: 1910.0}
        - {name: level4, cylinder: [0.0538, 0.0266], position: [0.000905, -0.00127, 0.281], rpy: [0, 0, 0.572], density: 1360.0}
        - {name: top, cylinder: [0.0568, 0.0462], position: [0.0028, -0.00167, 0.3538], rpy: [0, 0, -0.31], density: 7590.0}
      metrics: {sag_mm: {kind: expression, body: top, value: "1000 * abs(z - z0)", reduce: max, from: 1}, drift_mm: {kind: expression, body: top, value: "1000 * hypot(x - x0, y - y0)", reduce: max}}
  - label: tower-3
    set: {substeps: 8, iterations: 4}
    limits: {sag_mm: {max: 1}, drift_mm: {max: 10}}
    scene:
      ground: true
      duration: 2
      material: {mu: 0.449}
      bodies:
        - {name: level0, cylinder: [0.11, 0.0802], position: [0.00144, 0.00919, 0.0802], rpy: [0, 0, 0.564], density: 1400.0}
        - {name: level1, cylinder: [0.133, 0.0879], position: [-0.00499, 0.00555, 0.2483], rpy: [0, 0, -0.985], density: 1490.0}
        - {name: level2, cylinder: [0.113, 0.0696], position: [0.0039, -0.00471, 0.4058], rpy: [0, 0, -0.385], density: 1850.0}
        - {name: level3, cylinder: [0.131, 0.065], position: [-0.00506, 0.00674, 0.5404], rpy: [0, 0, 0.206], density: 1910.0}
        - {name: top, cylinder: [0.132, 0.0577], position: [-0.00246, -0.00732, 0.6631], rpy: [0, 0, -0.428], density: 2820.0}
      metrics: {sag_mm: {kind: expression, body: top, value: "1000 * abs(z - z0)", reduce: max, from: 1}, drift_mm: {kind: expression, body: top, value: "1000 * hypot(x - x0, y - y0)", reduce: max}}
  - label: tower-4
    set: {substeps: 2, iterations: 4}
    limits: {sag_mm: {max: 0.5}, drift_mm: {max: 10}}
    scene:
      ground: true
      duration: 2
      material: {mu: 0.636}
      bodies:
        - {name: level0, hull: [[0.094045, 0.086267, -0.0821], [-0.094045, 0.086267, -0.0821], [-0.094045, -0.086267, -0.0821], [0.094045, -0.086267, -0.0821], [0.094045, 0.086267, 0.0821], [-0.094045, 0.086267, 0.0821], [-0.094045, -0.086267, 0.0821], [0.094045, -0.086267, 0.0821]], position: [0.00736, 0.00704, 0.0821], rpy: [0, 0, -0.72], density: 1790.0}
        - {name: level1, hull: [[0.115485, 0.04133, -0.065], [0.047835, 0.099779, -0.065], [-0.047835, 0.099779, -0.065], [-0.115485, 0.04133, -0.065], [-0.115485, -0.04133, -0.065], [-0.047835, -0.099779, -0.065], [0.047835, -0.099779, -0.065], [0.115485, -0.04133, -0.065], [0.103936, 0.037197, 0.065], [0.043052, 0.089801, 0.065], [-0.043052, 0.089801, 0.065], [-0.103936, 0.037197, 0.065], [-0.103936, -0.037197, 0.065], [-0.043052, -0.089801, 0.065], [0.043052, -0.089801, 0.065], [0.103936, -0.037197, 0.065]], position: [-0.0023, 0.00769, 0.2292], rpy: [0, 0, -0.392], density: 1030.0}
        - {name: level2, hull: [[0.084146, 0.07566, -0.0732], [-0.084146, 0.07566, -0.0732], [-0.084146, -0.07566, -0.0732], [0.084146, -0.07566, -0.0732], [0.084146, 0.07566, 0.0732], [-0.084146, 0.07566, 0.0732], [-0.084146, -0.07566, 0.0732], [0.084146, -0.07566, 0.0732]], position: [-0.00661, 0.00272, 0.3674], rpy: [0, 0, 0.148], density: 1380.0}
        - {name: top, hull: [[0.084853, 0.069933, -0.0693], [-0.084853, 0.069933, -0.0693], [-0.084853, -0.069933, -0.0693], [0.084853, -0.069933, -0.0693], [0.084853, 0.069933, 0.0693], [-0.084853, 0.069933, 0.0693], [-0.084853, -0.069933, 0.0693], [0.084853, -0.069933, 0.0693]], position: [0.00934, -0.00381, 0.5099], rpy: [0, 0, 0.696], density: 9940.0}
      metrics: {sag_mm: {kind: expression, body: top, value: "1000 * abs(z - z0)", reduce: max, from: 1}, drift_mm: {kind: expression, body: top, value: "1000 * hypot(x - x0, y - y0)", reduce: max}}
  - label: tower-5
    set: {substeps: 4, iterations: 32}
    limits: {sag_mm: {max: 0.5}, drift_mm: {max: 3}}
    scene:
      ground: true
      duration: 2
      material: {mu: 0.765}
      bodies:
        - {name: level0, cylinder: [0.0781, 0.0329], position: [0.00024, 9e-06, 0.0329], rpy: [0, 0, -0.713], density: 1380.0}
        - {name: level1, cylinder: [0.0731, 0.0539], position: [-0.00158, -0.00161, 0.1197], rpy: [0, 0, -0.559], density: 1150.0}
        - {name: level2, cylinder: [0.0673, 0.052], position: [-0.0032, 0.00141, 0.2256], rpy: [0, 0, 0.359], density: 1350.0}
        - {name: level3, cylinder: [0.0631, 0.0481], position: [-0.00147, -0.00187, 0.3257], rpy: [0, 0, -0.489], density: 1040.0}
        - {name: top, cylinder: [0.0687, 0.0341], position: [0.00463, -0.00558, 0.4079], rpy: [0, 0, -0.397], density: 6120.0}
      metrics: {sag_mm: {kind: expression, body: top, value: "1000 * abs(z - z0)", reduce: max, from: 1}, drift_mm: {kind: expression, body: top, value: "1000 * hypot(x - x0, y - y0)", reduce: max}}
  - label: tower-6
    set: {substeps: 8, iterations: 4}
    limits: {sag_mm: {max: 0.5}, drift_mm: {max: 3}}
    scene:
      ground: true
      duration: 2
      material: {mu: 0.479}
      bodies:
        - {name: level0, hull: [[0.044618, 0.042992, -0.0431], [-0.044618, 0.042992, -0.0431], [-0.044618, -0.042992, -0.0431], [0.044618, -0.042992, -0.0431], [0.044618, 0.042992, 0.0431], [-0.044618, 0.042992, 0.0431], [-0.044618, -0.042992, 0.0431], [0.044618, -0.042992, 0.0431]], position: [0.00418, -0.00408, 0.0431], rpy: [0, 0, 0.289], density: 1970.0}
        - {name: level1, hull: [[0.048489, 0.014908, -0.0261], [0.035497, 0.040729, -0.0261], [0.012993, 0.055637, -0.0261], [-0.012993, 0.055637, -0.0261], [-0.035497, 0.040729, -0.0261], [-0.048489, 0.014908, -0.0261], [-0.048489, -0.014908, -0.0261], [-0.035497, -0.040729, -0.0261], [-0.012993, -0.055637, -0.0261], [0.012993, -0.055637, -0.0261], [0.035497, -0.040729, -0.0261], [0.048489, -0.014908, -0.0261], [0.048489, 0.014908, 0.0261], [0.035497, 0.040729, 0.0261], [0.012993, 0.055637, 0.0261], [-0.012993, 0.055637, 0.0261], [-0.035497, 0.040729, 0.0261], [-0.048489, 0.014908, 0.0261], [-0.048489, -0.014908, 0.0261], [-0.035497, -0.040729, 0.0261], [-0.012993, -0.055637, 0.0261], [0.012993, -0.055637, 0.0261], [0.035497, -0.040729, 0.0261], [0.048489, -0.014908, 0.0261]], position: [0.00376, -0.00328, 0.1123], rpy: [0, 0, 0.521], density: 1370.0}
        - {name: level2, hull: [[0.049842, 0.014546, -0.0228], [0.036487, 0.039739, -0.0228], [0.013355, 0.054285, -0.0228], [-0.013355, 0.054285, -0.0228], [-0.036487, 0.039739, -0.0228], [-0.049842, 0.014546, -0.0228], [-0.049842, -0.014546, -0.0228], [-0.036487, -0.039739, -0.0228], [-0.013355, -0.054285, -0.0228], [0.013355, -0.054285, -0.0228], [0.036487, -0.039739, -0.0228], [0.049842, -0.014546, -0.0228], [0.049842, 0.014546, 0.0228], [0.036487, 0.039739, 0.0228], [0.013355, 0.054285, 0.0228], [-0.013355, 0.054285, 0.0228], [-0.036487, 0.039739, 0.0228], [-0.049842, 0.014546, 0.0228], [-0.049842, -0.014546, 0.0228], [-0.036487, -0.039739, 0.0228], [-0.013355, -0.054285, 0.0228], [0.013355, -0.054285, 0.0228], [0.036487, -0.039739, 0.0228], [0.049842, -0.014546, 0.0228]], position: [-0.0041, -0.0031, 0.1612], rpy: [0, 0, 0.594], density: 1880.0}
        - {name: top, hull: [[0.035214, 0.034224, -0.035], [-0.035214, 0.034224, -0.035], [-0.035214, -0.034224, -0.035], [0.035214, -0.034224, -0.035], [0.035214, 0.034224, 0.035], [-0.035214, 0.034224, 0.035], [-0.035214, -0.034224, 0.035], [0.035214, -0.034224, 0.035]], position: [5.6e-05, 0.00157, 0.219], rpy: [0, 0, 0.14], density: 8880.0}
      metrics: {sag_mm: {kind: expression, body: top, value: "1000 * abs(z - z0)", reduce: max, from: 1}, drift_mm: {kind: expression, body: top, value: "1000 * hypot(x - x0, y - y0)", reduce: max}}
  - label: tower-7
    set: {substeps: 4, iterations: 32}
    limits: {sag_mm: {max: 1}, drift_mm: {max: 3}}
    scene:
      ground: true
      duration: 2
      material: {mu: 0.452}
      bodies:
        - {name: level0, box: [0.0951, 0.103, 0.0471], position: [-0.00878, 0.00453, 0.0471], rpy: [0, 0, 0.429], density: 1480.0}
        - {name: level1, box: [0.118, 0.12, 0.0753], position: [0.00266, -0.00595, 0.1695], rpy: [0, 0, 0.485], density: 1720.0}
        - {name: level2, box: [0.108, 0.109, 0.0475], position: [-0.00794, 0.00573, 0.2923], rpy: [0, 0, 0.795], density: 1500.0}
        - {name: level3, box: [0.106, 0.102, 0.0816], position: [-0.00307, 0.00749, 0.4214], rpy: [0, 0, -0.258], density: 1180.0}
        - {name: level4, box: [0.0932, 0.126, 0.0728], position: [-0.0018, 0.0039, 0.5758], rpy: [0, 0, 0.522], density: 1340.0}
        - {name: top, box: [0.112, 0.105, 0.0692], position: [0.00737, -0.000301, 0.7178], rpy: [0, 0, 0.926], density: 1230.0}
      metrics: {sag_mm: {kind: expression, body: top, value: "1000 * abs(z - z0)", reduce: max, from: 1}, drift_mm: {kind: expression, body: top, value: "1000 * hypot(x - x0, y - y0)", reduce: max}}
  - label: tower-8
    set: {substeps: 2, iterations: 12}
    limits: {sag_mm: {max: 2}, drift_mm: {max: 3}}
    scene:
      ground: true
      duration: 2
      material: {mu: 0.758}
      bodies:
        - {name: level0, box: [0.0775, 0.0839, 0.0613], position: [0.000155, 2.8e-05, 0.0613], rpy: [0, 0, -0.469], density: 1690.0}
        - {name: level1, box: [0.0632, 0.0853, 0.0626], position: [-0.00207, -0.00615, 0.1852], rpy: [0, 0, -0.876], density: 1050.0}
        - {name: top, box: [0.067, 0.0781, 0.058], position: [-0.00221, 0.00259, 0.3058], rpy: [0, 0, 0.144], density: 5120.0}
      metrics: {sag_mm: {kind: expression, body: top, value: "1000 * abs(z - z0)", reduce: max, from: 1}, drift_mm: {kind: expression, body: top, value: "1000 * hypot(x - x0, y - y0)", reduce: max}}
  - label: grasp-1
    set: {substeps: 8, iterations: 12}
    limits: {slip_mm: {max: 2}}
    scene:
      ground: true
      duration: 2.5
      material: {mu: 0.776}
      bodies:
        - {name: slide, shapes: [{sphere: 0.005, position: [0, 0, 0.2]}], mass: 0.5, joint: {type: prismatic, ke: 100000.0, kd: 1000, axis: y, parent_anchor: [0.0, 0.0, 0.0824], target: "0.0163 * (1 - cos(4 * pi * min(max(t - 1.2, 0), 1)))"}}
        - {name: hand, shapes: [{sphere: 0.005}], mass: 0.5, joint: {type: prismatic, ke: 100000.0, kd: 1000, axis: z, parent: slide, target: "0.05 * (1 - cos(2 * pi * min(max(t - 0.5, 0), 0.5)))"}}
        - {name: left, shapes: [{box: [0.006, 0.015, 0.0206]}], mass: 0.1, joint: {type: prismatic, axis: [1, 0, 0], parent: hand, parent_anchor: [-0.0316, 0.0, -0.05562], ke: 363.0, kd: 20, target: "0.025 * min(t / 0.3, 1)"}}
        - {name: right, shapes: [{box: [0.006, 0.015, 0.0206]}], mass: 0.1, joint: {type: prismatic, axis: [-1, 0, 0], parent: hand, parent_anchor: [0.0316, 0.0, -0.05562], ke: 363.0, kd: 20, target: "0.025 * min(t / 0.3, 1)"}}
        - {name: object, position: [0, 0, 0.0206], mass: 0.203, sphere: 0.0206}
      metrics: {slip_mm: {kind: expression, body: object, value: "1000 * abs(z - z0 - 0.1)", reduce: max, from: 1.2}}
  - label: grasp-2
    set: {substeps: 2, iterations: 32}
    limits: {slip_mm: {max: 4}}
    scene:
      ground: true
      duration: 2.5
      material: {mu: 0.902}
      bodies:
        - {name: slide, shapes: [{sphere: 0.005, position: [0, 0, 0.2]}], mass: 0.5, joint: {type: prismatic, ke: 100000.0, kd: 1000, axis: y, parent_anchor: [0.0, 0.0, 0.1376], target: "0.0102 * (1 - cos(4 * pi * min(max(t - 1.2, 0), 1)))"}}
        - {name: hand, shapes: [{sphere: 0.005}], mass: 0.5, joint: {type: prismatic, ke: 100000.0, kd: 1000, axis: z, parent: slide, target: "0.05 * (1 - cos(2 * pi * min(max(t - 0.5, 0), 0.5)))"}}
        - {name: left, shapes: [{hull: [[0.005543, 0.00574, -0.0344], [0.002296, 0.013858, -0.0344], [-0.002296, 0.013858, -0.0344], [-0.005543, 0.00574, -0.0344], [-0.005543, -0.00574, -0.0344], [-0.002296, -0.013858, -0.0344], [0.002296, -0.013858, -0.0344], [0.005543, -0.00574, -0.0344], [0.005543, 0.00574, 0.0344], [0.002296, 0.013858, 0.0344], [-0.002296, 0.013858, 0.0344], [-0.005543, 0.00574, 0.0344], [-0.005543, -0.00574, 0.0344], [-0.002296, -0.013858, 0.0344], [0.002296, -0.013858, 0.0344], [0.005543, -0.00574, 0.0344]]}], mass: 0.1, joint: {type: prismatic, axis: [1, 0, 0], parent: hand, parent_anchor: [-0.0454, 0.0, -0.09288], ke: 286.0, kd: 20, target: "0.025 * min(t / 0.3, 1)"}}
        - {name: right, shapes: [{hull: [[0.005543, 0.00574, -0.0344], [0.002296, 0.013858, -0.0344], [-0.002296, 0.013858, -0.0344], [-0.005543, 0.00574, -0.0344], [-0.005543, -0.00574, -0.0344], [-0.002296, -0.013858, -0.0344], [0.002296, -0.013858, -0.0344], [0.005543, -0.00574, -0.0344], [0.005543, 0.00574, 0.0344], [0.002296, 0.013858, 0.0344], [-0.002296, 0.013858, 0.0344], [-0.005543, 0.00574, 0.0344], [-0.005543, -0.00574, 0.0344], [-0.002296, -0.013858, 0.0344], [0.002296, -0.013858, 0.0344], [0.005543, -0.00574, 0.0344]]}], mass: 0.1, joint: {type: prismatic, axis: [-1, 0, 0], parent: hand, parent_anchor: [0.0454, 0.0, -0.09288], ke: 286.0, kd: 20, target: "0.025 * min(t / 0.3, 1)"}}
        - {name: object, position: [0, 0, 0.0344], mass: 0.336, hull: [[0.024324, 0.024324, -0.0344], [-0.024324, 0.024324, -0.0344], [-0.024324, -0.024324, -0.0344], [0.024324, -0.024324, -0.0344], [0.024324, 0.024324, 0.0344], [-0.024324, 0.024324, 0.0344], [-0.024324, -0.024324, 0.0344], [0.024324, -0.024324, 0.0344]]}
      metrics: {slip_mm: {kind: expression, body: object, value: "1000 * abs(z - z0 - 0.1)", reduce: max, from: 1.2}}
  - label: grasp-3
    set: {substeps: 2, iterations: 4}
    limits: {slip_mm: {max: 4}}
    scene:
      ground: true
      duration: 2.5
      material: {mu: 0.822}
      bodies:
        - {name: slide, shapes: [{sphere: 0.005, position: [0, 0, 0.2]}], mass: 0.5, joint: {type: prismatic, ke: 100000.0, kd: 1000, axis: y, parent_anchor: [0.0, 0.0, 0.1164], target: "0.00758 * (1 - cos(4 * pi * min(max(t - 1.2, 0), 1)))"}}
        - {name: hand, shapes: [{sphere: 0.005}], mass: 0.5, joint: {type: prismatic, ke: 100000.0, kd: 1000, axis: z, parent: slide, target: "0.05 * (1 - cos(2 * pi * min(max(t - 0.5, 0), 0.5)))"}}
        - {name: left, shapes: [{box: [0.006, 0.015, 0.0291]}], mass: 0.1, joint: {type: prismatic, axis: [1, 0, 0], parent: hand, parent_anchor: [-0.0401, 0.0, -0.07857], ke: 528.5, kd: 20, target: "0.025 * min(t / 0.3, 1)"}}
        - {name: right, shapes: [{box: [0.006, 0.015, 0.0291]}], mass: 0.1, joint: {type: prismatic, axis: [-1, 0, 0], parent: hand, parent_anchor: [0.0401, 0.0, -0.07857], ke: 528.5, kd: 20, target: "0.025 * min(t / 0.3, 1)"}}
        - {name: object, position: [0, 0, 0.0291], mass: 0.476, hull: [[0.028108, 0.007532, -0.0291], [0.020577, 0.020577, -0.0291], [0.007532, 0.028108, -0.0291], [-0.007532, 0.028108, -0.0291], [-0.020577, 0.020577, -0.0291], [-0.028108, 0.007532, -0.0291], [-0.028108, -0.007532, -0.0291], [-0.020577, -0.020577, -0.0291], [-0.007532, -0.028108, -0.0291], [0.007532, -0.028108, -0.0291], [0.020577, -0.020577, -0.0291], [0.028108, -0.007532, -0.0291], [0.025298, 0.006778, 0.0291], [0.018519, 0.018519, 0.0291], [0.006778, 0.025298, 0.0291], [-0.006778, 0.025298, 0.0291], [-0.018519, 0.018519, 0.0291], [-0.025298, 0.006778, 0.0291], [-0.025298, -0.006778, 0.0291], [-0.018519, -0.018519, 0.0291], [-0.006778, -0.025298, 0.0291], [0.006778, -0.025298, 0.0291], [0.018519, -0.018519, 0.0291], [0.025298, -0.006778, 0.0291]]}
      metrics: {slip_mm: {kind: expression, body: object, value: "1000 * abs(z - z0 - 0.1)", reduce: max, from: 1.2}}
  - label: grasp-4
    set: {substeps: 2, iterations: 32}
    limits: {slip_mm: {max: 4}}
    scene:
      ground: true
      duration: 2.5
      material: {mu: 0.79}
      bodies:
        - {name: slide, shapes: [{sphere: 0.005, position: [0, 0, 0.2]}], mass: 0.5, joint: {type: prismatic, ke: 100000.0, kd: 1000, axis: y, parent_anchor: [0.0, 0.0, 0.1412], target: "0.0112 * (1 - cos(4 * pi * min(max(t - 1.2, 0), 1)))"}}
        - {name: hand, shapes: [{sphere: 0.005}], mass: 0.5, joint: {type: prismatic, ke: 100000.0, kd: 1000, axis: z, parent: slide, target: "0.05 * (1 - cos(2 * pi * min(max(t - 0.5, 0), 0.5)))"}}
        - {name: left, shapes: [{box: [0.006, 0.015, 0.0353]}], mass: 0.1, joint: {type: prismatic, axis: [1, 0, 0], parent: hand, parent_anchor: [-0.0463, 0.0, -0.09531], ke: 178.0, kd: 20, target: "0.025 * min(t / 0.3, 1)"}}
        - {name: right, shapes: [{box: [0.006, 0.015, 0.0353]}], mass: 0.1, joint: {type: prismatic, axis: [-1, 0, 0], parent: hand, parent_anchor: [0.0463, 0.0, -0.09531], ke: 178.0, kd: 20, target: "0.025 * min(t / 0.3, 1)"}}
        - {name: object, position: [0, 0, 0.0353], mass: 0.164, sphere: 0.0353}
      metrics: {slip_mm: {kind: expression, body: object, value: "1000 * abs(z - z0 - 0.1)", reduce: max, from: 1.2}}
  - label: grasp-5
    set: {substeps: 4, iterations: 4}
    limits: {slip_mm: {max: 1}}
    scene:
      ground: true
      duration: 2.5
      material: {mu: 0.538}
      bodies:
        - {name: slide, shapes: [{sphere: 0.005, position: [0, 0, 0.2]}], mass: 0.5, joint: {type: prismatic, ke: 100000.0, kd: 1000, axis: y, parent_anchor: [0.0, 0.0, 0.1488], target: "0.00706 * (1 - cos(4 * pi * min(max(t - 1.2, 0), 1)))"}}
        - {name: hand, shapes: [{sphere: 0.005}], mass: 0.5, joint: {type: prismatic, ke: 100000.0, kd: 1000, axis: z, parent: slide, target: "0.05 * (1 - cos(2 * pi * min(max(t - 0.5, 0), 0.5)))"}}
        - {name: left, shapes: [{box: [0.006, 0.015, 0.0372]}], mass: 0.1, joint: {type: prismatic, axis: [1, 0, 0], parent: hand, parent_anchor: [-0.0482, 0.0, -0.10044], ke: 922.0, kd: 20, target: "0.025 * min(t / 0.3, 1)"}}
        - {name: right, shapes: [{box: [0.006, 0.015, 0.0372]}], mass: 0.1, joint: {type: prismatic, axis: [-1, 0, 0], parent: hand, parent_anchor: [0.0482, 0.0, -0.10044], ke: 922.0, kd: 20, target: "0.025 * min(t / 0.3, 1)"}}
        - {name: object, position: [0, 0, 0.0372], mass: 0.503, cylinder: [0.0372, 0.0372]}
      metrics: {slip_mm: {kind: expression, body: object, value: "1000 * abs(z - z0 - 0.1)", reduce: max, from: 1.2}}
  - label: grasp-6
    set: {substeps: 4, iterations: 4}
    limits: {slip_mm: {max: 2}}
    scene:
      ground: true
      duration: 2.5
      material: {mu: 0.871}
      bodies:
        - {name: slide, shapes: [{sphere: 0.005, position: [0, 0, 0.2]}], mass: 0.5, joint: {type: prismatic, ke: 100000.0, kd: 1000, axis: y, parent_anchor: [0.0, 0.0, 0.1112], target: "0.009 * (1 - cos(4 * pi * min(max(t - 1.2, 0), 1)))"}}
        - {name: hand, shapes: [{sphere: 0.005}], mass: 0.5, joint: {type: prismatic, ke: 100000.0, kd: 1000, axis: z, parent: slide, target: "0.05 * (1 - cos(2 * pi * min(max(t - 0.5, 0), 0.5)))"}}
        - {name: left, shapes: [{box: [0.006, 0.015, 0.0278]}], mass: 0.1, joint: {type: prismatic, axis: [1, 0, 0], parent: hand, parent_anchor: [-0.0388, 0.0, -0.07506], ke: 347.5, kd: 20, target: "0.025 * min(t / 0.3, 1)"}}
        - {name: right, shapes: [{box: [0.006, 0.015, 0.0278]}], mass: 0.1, joint: {type: prismatic, axis: [-1, 0, 0], parent: hand, parent_anchor: [0.0388, 0.0, -0.07506], ke: 347.5, kd: 20, target: "0.025 * min(t / 0.3, 1)"}}
        - {name: object, position: [0, 0, 0.0278], mass: 0.229, sphere: 0.0278}
      metrics: {slip_mm: {kind: expression, body: object, value: "1000 * abs(z - z0 - 0.1)", reduce: max, from: 1.2}}
  - label: grasp-7
    set: {substeps: 8, iterations: 4}
    limits: {slip_mm: {max: 2}}
    scene:
      ground: true
      duration: 2.5
      material: {mu: 0.607}
      bodies:
        - {name: slide, shapes: [{sphere: 0.005, position: [0, 0, 0.2]}], mass: 0.5, joint: {type: prismatic, ke: 100000.0, kd: 1000, axis: y, parent_anchor: [0.0, 0.0, 0.1404], target: "0.0142 * (1 - cos(4 * pi * min(max(t - 1.2, 0), 1)))"}}
        - {name: hand, shapes: [{sphere: 0.005}], mass: 0.5, joint: {type: prismatic, ke: 100000.0, kd: 1000, axis: z, parent: slide, target: "0.05 * (1 - cos(2 * pi * min(max(t - 0.5, 0), 0.5)))"}}
        - {name: left, shapes: [{box: [0.006, 0.015, 0.0351]}], mass: 0.1, joint: {type: prismatic, axis: [1, 0, 0], parent: hand, parent_anchor: [-0.0461, 0.0, -0.09477], ke: 1884.5, kd: 20, target: "0.025 * min(t / 0.3, 1)"}}
        - {name: right, shapes: [{box: [0.006, 0.015, 0.0351]}], mass: 0.1, joint: {type: prismatic, axis: [-1, 0, 0], parent: hand, parent_anchor: [0.0461, 0.0, -0.09477], ke: 1884.5, kd: 20, target: "0.025 * min(t / 0.3, 1)"}}
        - {name: object, position: [0, 0, 0.0351], mass: 0.885, sphere: 0.0351}
      metrics: {slip_mm: {kind: expression, body: object, value: "1000 * abs(z - z0 - 0.1)", reduce: max, from: 1.2}}
  - label: grasp-8
    set: {substeps: 8, iterations: 12}
    limits: {slip_mm: {max: 4}}
    scene:
      ground: true
      duration: 2.5
      material: {mu: 0.541}
      bodies:
        - {name: slide, shapes: [{sphere: 0.005, position: [0, 0, 0.2]}], mass: 0.5, joint: {type: prismatic, ke: 100000.0, kd: 1000, axis: y, parent_anchor: [0.0, 0.0, 0.086], target: "0.0166 * (1 - cos(4 * pi * min(max(t - 1.2, 0), 1)))"}}
        - {name: hand, shapes: [{sphere: 0.005}], mass: 0.5, joint: {type: prismatic, ke: 100000.0, kd: 1000, axis: z, parent: slide, target: "0.05 * (1 - cos(2 * pi * min(max(t - 0.5, 0), 0.5)))"}}
        - {name: left, shapes: [{hull: [[0.005543, 0.00574, -0.0215], [0.002296, 0.013858, -0.0215], [-0.002296, 0.013858, -0.0215], [-0.005543, 0.00574, -0.0215], [-0.005543, -0.00574, -0.0215], [-0.002296, -0.013858, -0.0215], [0.002296, -0.013858, -0.0215], [0.005543, -0.00574, -0.0215], [0.005543, 0.00574, 0.0215], [0.002296, 0.013858, 0.0215], [-0.002296, 0.013858, 0.0215], [-0.005543, 0.00574, 0.0215], [-0.005543, -0.00574, 0.0215], [-0.002296, -0.013858, 0.0215], [0.002296, -0.013858, 0.0215], [0.005543, -0.00574, 0.0215]]}], mass: 0.1, joint: {type: prismatic, axis: [1, 0, 0], parent: hand, parent_anchor: [-0.0325, 0.0, -0.05805], ke: 1411.0, kd: 20, target: "0.025 * min(t / 0.3, 1)"}}
        - {name: right, shapes: [{hull: [[0.005543, 0.00574, -0.0215], [0.002296, 0.013858, -0.0215], [-0.002296, 0.013858, -0.0215], [-0.005543, 0.00574, -0.0215], [-0.005543, -0.00574, -0.0215], [-0.002296, -0.013858, -0.0215], [0.002296, -0.013858, -0.0215], [0.005543, -0.00574, -0.0215], [0.005543, 0.00574, 0.0215], [0.002296, 0.013858, 0.0215], [-0.002296, 0.013858, 0.0215], [-0.005543, 0.00574, 0.0215], [-0.005543, -0.00574, 0.0215], [-0.002296, -0.013858, 0.0215], [0.002296, -0.013858, 0.0215], [0.005543, -0.00574, 0.0215]]}], mass: 0.1, joint: {type: prismatic, axis: [-1, 0, 0], parent: hand, parent_anchor: [0.0325, 0.0, -0.05805], ke: 1411.0, kd: 20, target: "0.025 * min(t / 0.3, 1)"}}
        - {name: object, position: [0, 0, 0.0215], mass: 0.932, sphere: 0.0215}
      metrics: {slip_mm: {kind: expression, body: object, value: "1000 * abs(z - z0 - 0.1)", reduce: max, from: 1.2}}
  - label: wheeled-1
    set: {substeps: 8, iterations: 12}
    limits: {miss_mm: {max: 20}, bump_mm: {max: 0.5}}
    scene:
      ground: true
      duration: 3
      material: {mu: 0.619, gap: 0.1}
      bodies:
        - {name: chassis, shapes: [{hull: [[0.140007, 0.131522, -0.03], [-0.140007, 0.131522, -0.03], [-0.140007, -0.131522, -0.03], [0.140007, -0.131522, -0.03], [0.126006, 0.11837, 0.03], [-0.126006, 0.11837, 0.03], [-0.126006, -0.11837, 0.03], [0.126006, -0.11837, 0.03]]}], mass: 14.7, position: [0, 0, 0.0761]}
        - {name: wheel0, shapes: [{cylinder: [0.0761, 0.0293], rpy: [1.5707963267948966, 0, 0]}], mass: 1, joint: {type: revolute, axis: y, parent: chassis, parent_anchor: [0.198, 0.246, 0], kd: 200, target_velocity: "3.18 * min(t, 1)"}}
        - {name: wheel1, shapes: [{cylinder: [0.0761, 0.0293], rpy: [1.5707963267948966, 0, 0]}], mass: 1, joint: {type: revolute, axis: y, parent: chassis, parent_anchor: [0.198, -0.246, 0], kd: 200, target_velocity: "3.18 * min(t, 1)"}}
        - {name: wheel2, shapes: [{cylinder: [0.0761, 0.0293], rpy: [1.5707963267948966, 0, 0]}], mass: 1, joint: {type: revolute, axis: y, parent: chassis, parent_anchor: [-0.198, 0.246, 0], kd: 200, target_velocity: "3.18 * min(t, 1)"}}
        - {name: wheel3, shapes: [{cylinder: [0.0761, 0.0293], rpy: [1.5707963267948966, 0, 0]}], mass: 1, joint: {type: revolute, axis: y, parent: chassis, parent_anchor: [-0.198, -0.246, 0], kd: 200, target_velocity: "3.18 * min(t, 1)"}}
      metrics: {miss_mm: {kind: expression, body: chassis, value: "1000 * hypot(x - x0 - 0.605, y - y0)", reduce: final}, bump_mm: {kind: expression, body: chassis, value: "1000 * abs(z - z0)", reduce: max}}
  - label: wheeled-2
    set: {substeps: 4, iterations: 12}
    limits: {miss_mm: {max: 10}, bump_mm: {max: 0.5}}
    scene:
      ground: true
      duration: 3
      material: {mu: 0.957, gap: 0.1}
      bodies:
        - {name: chassis, shapes: [{hull: [[0.18256, 0.05927, -0.03], [0.133643, 0.161927, -0.03], [0.048917, 0.221197, -0.03], [-0.048917, 0.221197, -0.03], [-0.133643, 0.161927, -0.03], [-0.18256, 0.05927, -0.03], [-0.18256, -0.05927, -0.03], [-0.133643, -0.161927, -0.03], [-0.048917, -0.221197, -0.03], [0.048917, -0.221197, -0.03], [0.133643, -0.161927, -0.03], [0.18256, -0.05927, -0.03], [0.18256, 0.05927, 0.03], [0.133643, 0.161927, 0.03], [0.048917, 0.221197, 0.03], [-0.048917, 0.221197, 0.03], [-0.133643, 0.161927, 0.03], [-0.18256, 0.05927, 0.03], [-0.18256, -0.05927, 0.03], [-0.133643, -0.161927, 0.03], [-0.048917, -0.221197, 0.03], [0.048917, -0.221197, 0.03], [0.133643, -0.161927, 0.03], [0.18256, -0.05927, 0.03]]}], mass: 14.6, position: [0, 0, 0.107]}
        - {name: wheel0, shapes: [{cylinder: [0.107, 0.0284], rpy: [1.5707963267948966, 0, 0]}], mass: 1, joint: {type: revolute, axis: y, parent: chassis, parent_anchor: [0.189, 0.289, 0], kd: 200, target_velocity: "-2 * min(t, 1)"}}
        - {name: wheel1, shapes: [{cylinder: [0.107, 0.0284], rpy: [1.5707963267948966, 0, 0]}], mass: 1, joint: {type: revolute, axis: y, parent: chassis, parent_anchor: [0.189, -0.289, 0], kd: 200, target_velocity: "2 * min(t, 1)"}}
        - {name: wheel2, shapes: [{cylinder: [0.107, 0.0284], rpy: [1.5707963267948966, 0, 0]}], mass: 1, joint: {type: revolute, axis: y, parent: chassis, parent_anchor: [-0.189, 0.289, 0], kd: 200, target_velocity: "-2 * min(t, 1)"}}
        - {name: wheel3, shapes: [{cylinder: [0.107, 0.0284], rpy: [1.5707963267948966, 0, 0]}], mass: 1, joint: {type: revolute, axis: y, parent: chassis, parent_anchor: [-0.189, -0.289, 0], kd: 200, target_velocity: "2 * min(t, 1)"}}
      metrics: {miss_mm: {kind: expression, body: chassis, value: "1000 * hypot(x - x0 - 0, y - y0)", reduce: final}, bump_mm: {kind: expression, body: chassis, value: "1000 * abs(z - z0)", reduce: max}}
  - label: wheeled-3
    set: {substeps: 2, iterations: 12}
    limits: {miss_mm: {max: 10}, bump_mm: {max: 1}}
    scene:
      ground: false
      duration: 3
      material: {mu: 0.62, gap: 0.01}
      bodies:
        - {name: chassis, shapes: [{box: [0.142, 0.191, 0.03]}], mass: 9.33, position: [0, 0, 0.08]}
        - {name: wheel0, shapes: [{cylinder: [0.08, 0.0151], rpy: [1.5707963267948966, 0, 0]}], mass: 1, joint: {type: revolute, axis: y, parent: chassis, parent_anchor: [0.142, 0.251, 0], kd: 200, target_velocity: "-2 * min(t, 1)"}}
        - {name: wheel1, shapes: [{cylinder: [0.08, 0.0151], rpy: [1.5707963267948966, 0, 0]}], mass: 1, joint: {type: revolute, axis: y, parent: chassis, parent_anchor: [0.142, -0.251, 0], kd: 200, target_velocity: "2 * min(t, 1)"}}
        - {name: wheel2, shapes: [{cylinder: [0.08, 0.0151], rpy: [1.5707963267948966, 0, 0]}], mass: 1, joint: {type: revolute, axis: y, parent: chassis, parent_anchor: [-0.142, 0.251, 0], kd: 200, target_velocity: "-2 * min(t, 1)"}}
        - {name: wheel3, shapes: [{cylinder: [0.08, 0.0151], rpy: [1.5707963267948966, 0, 0]}], mass: 1, joint: {type: revolute, axis: y, parent: chassis, parent_anchor: [-0.142, -0.251, 0], kd: 200, target_velocity: "2 * min(t, 1)"}}
        - {name: floor, type: static, box: [3, 3, 0.1], position: [0, 0, -0.1]}
      metrics: {miss_mm: {kind: expression, body: chassis, value: "1000 * hypot(x - x0 - 0, y - y0)", reduce: final}, bump_mm: {kind: expression, body: chassis, value: "1000 * abs(z - z0)", reduce: max}}
  - label: wheeled-4
    set: {substeps: 2, iterations: 4}
    limits: {miss_mm: {max: 10}, bump_mm: {max: 1}}
    scene:
      ground: true
      duration: 3
      material: {mu: 0.672, gap: 0.01}
      bodies:
        - {name: chassis, shapes: [{hull: [[0.106773, 0.114551, -0.03], [-0.106773, 0.114551, -0.03], [-0.106773, -0.114551, -0.03], [0.106773, -0.114551, -0.03], [0.106773, 0.114551, 0.03], [-0.106773, 0.114551, 0.03], [-0.106773, -0.114551, 0.03], [0.106773, -0.114551, 0.03]]}], mass: 9.38, position: [0, 0, 0.108]}
        - {name: wheel0, shapes: [{cylinder: [0.108, 0.0259], rpy: [1.5707963267948966, 0, 0]}], mass: 1, joint: {type: revolute, axis: y, parent: chassis, parent_anchor: [0.151, 0.222, 0], kd: 200, target_velocity: "-2 * min(t, 1)"}}
        - {name: wheel1, shapes: [{cylinder: [0.108, 0.0259], rpy: [1.5707963267948966, 0, 0]}], mass: 1, joint: {type: revolute, axis: y, parent: chassis, parent_anchor: [0.151, -0.222, 0], kd: 200, target_velocity: "2 * min(t, 1)"}}
        - {name: wheel2, shapes: [{cylinder: [0.108, 0.0259], rpy: [1.5707963267948966, 0, 0]}], mass: 1, joint: {type: revolute, axis: y, parent: chassis, parent_anchor: [-0.151, 0.222, 0], kd: 200, target_velocity: "-2 * min(t, 1)"}}
        - {name: wheel3, shapes: [{cylinder: [0.108, 0.0259], rpy: [1.5707963267948966, 0, 0]}], mass: 1, joint: {type: revolute, axis: y, parent: chassis, parent_anchor: [-0.151, -0.222, 0], kd: 200, target_velocity: "2 * min(t, 1)"}}
      metrics: {miss_mm: {kind: expression, body: chassis, value: "1000 * hypot(x - x0 - 0, y - y0)", reduce: final}, bump_mm: {kind: expression, body: chassis, value: "1000 * abs(z - z0)", reduce: max}}
  - label: wheeled-5
    set: {substeps: 4, iterations: 12}
    limits: {miss_mm: {max: 10}, bump_mm: {max: 1}}
    scene:
      ground: false
      duration: 3
      material: {mu: 0.747, gap: 0.1}
      bodies:
        - {name: chassis, shapes: [{hull: [[0.136196, 0.054093, -0.03], [0.099702, 0.147785, -0.03], [0.036493, 0.201878, -0.03], [-0.036493, 0.201878, -0.03], [-0.099702, 0.147785, -0.03], [-0.136196, 0.054093, -0.03], [-0.136196, -0.054093, -0.03], [-0.099702, -0.147785, -0.03], [-0.036493, -0.201878, -0.03], [0.036493, -0.201878, -0.03], [0.099702, -0.147785, -0.03], [0.136196, -0.054093, -0.03], [0.136196, 0.054093, 0.03], [0.099702, 0.147785, 0.03], [0.036493, 0.201878, 0.03], [-0.036493, 0.201878, 0.03], [-0.099702, 0.147785, 0.03], [-0.136196, 0.054093, 0.03], [-0.136196, -0.054093, 0.03], [-0.099702, -0.147785, 0.03], [-0.036493, -0.201878, 0.03], [0.036493, -0.201878, 0.03], [0.099702, -0.147785, 0.03], [0.136196, -0.054093, 0.03]]}], mass: 7.7, position: [0, 0, 0.0604]}
        - {name: wheel0, shapes: [{cylinder: [0.0604, 0.0344], rpy: [1.5707963267948966, 0, 0]}], mass: 1, joint: {type: revolute, axis: y, parent: chassis, parent_anchor: [0.141, 0.269, 0], kd: 200, target_velocity: "4.7 * min(t, 1)"}}
        - {name: wheel1, shapes: [{cylinder: [0.0604, 0.0344], rpy: [1.5707963267948966, 0, 0]}], mass: 1, joint: {type: revolute, axis: y, parent: chassis, parent_anchor: [0.141, -0.269, 0], kd: 200, target_velocity: "4.7 * min(t, 1)"}}
        - {name: wheel2, shapes: [{cylinder: [0.0604, 0.0344], rpy: [1.5707963267948966, 0, 0]}], mass: 1, joint: {type: revolute, axis: y, parent: chassis, parent_anchor: [-0.141, 0.269, 0], kd: 200, target_velocity: "4.7 * min(t, 1)"}}
        - {name: wheel3, shapes: [{cylinder: [0.0604, 0.0344], rpy: [1.5707963267948966, 0, 0]}], mass: 1, joint: {type: revolute, axis: y, parent: chassis, parent_anchor: [-0.141, -0.269, 0], kd: 200, target_velocity: "4.7 * min(t, 1)"}}
        - {name: floor, type: static, repeat: {i: 2}, position: ["3 * i - 1.1", 0, -0.1], box: [1.5, 1.5, 0.1]}
      metrics: {miss_mm: {kind: expression, body: chassis, value: "1000 * hypot(x - x0 - 0.7097, y - y0)", reduce: final}, bump_mm: {kind: expression, body: chassis, value: "1000 * abs(z - z0)", reduce: max}}
  - label: wheeled-6
    set: {substeps: 4, iterations: 4}
    limits: {miss_mm: {max: 10}, bump_mm: {max: 1}}
    scene:
      ground: true
      duration: 3
      material: {mu: 0.822, gap: 0.1}
      bodies:
        - {name: chassis, shapes: [{hull: [[0.142277, 0.069648, -0.03], [0.058933, 0.168146, -0.03], [-0.058933, 0.168146, -0.03], [-0.142277, 0.069648, -0.03], [-0.142277, -0.069648, -0.03], [-0.058933, -0.168146, -0.03], [0.058933, -0.168146, -0.03], [0.142277, -0.069648, -0.03], [0.12805, 0.062684, 0.03], [0.05304, 0.151331, 0.03], [-0.05304, 0.151331, 0.03], [-0.12805, 0.062684, 0.03], [-0.12805, -0.062684, 0.03], [-0.05304, -0.151331, 0.03], [0.05304, -0.151331, 0.03], [0.12805, -0.062684, 0.03]]}], mass: 15.7, position: [0, 0, 0.0719]}
        - {name: wheel0, shapes: [{cylinder: [0.0719, 0.0376], rpy: [1.5707963267948966, 0, 0]}], mass: 1, joint: {type: revolute, axis: y, parent: chassis, parent_anchor: [0.154, 0.242, 0], kd: 200, target_velocity: "-2 * min(t, 1)"}}
        - {name: wheel1, shapes: [{cylinder: [0.0719, 0.0376], rpy: [1.5707963267948966, 0, 0]}], mass: 1, joint: {type: revolute, axis: y, parent: chassis, parent_anchor: [0.154, -0.242, 0], kd: 200, target_velocity: "2 * min(t, 1)"}}
        - {name: wheel2, shapes: [{cylinder: [0.0719, 0.0376], rpy: [1.5707963267948966, 0, 0]}], mass: 1, joint: {type: revolute, axis: y, parent: chassis, parent_anchor: [-0.154, 0.242, 0], kd: 200, target_velocity: "-2 * min(t, 1)"}}
        - {name: wheel3, shapes: [{cylinder: [0.0719, 0.0376], rpy: [1.5707963267948966, 0, 0]}], mass: 1, joint: {type: revolute, axis: y, parent: chassis, parent_anchor: [-0.154, -0.242, 0], kd: 200, target_velocity: "2 * min(t, 1)"}}
      metrics: {miss_mm: {kind: expression, body: chassis, value: "1000 * hypot(x - x0 - 0, y - y0)", reduce: final}, bump_mm: {kind: expression, body: chassis, value: "1000 * abs(z - z0)", reduce: max}}
  - label: wheeled-7
    set: {substeps: 8, iterations: 4}
    limits: {miss_mm: {max: 20}, bump_mm: {max: 0.5}}
    scene:
      ground: true
      duration: 3
      material: {mu: 0.977, gap: 0.01}
      bodies:
        - {name: chassis, shapes: [{box: [0.167, 0.227, 0.03]}], mass: 13.7, position: [0, 0, 0.118]}
        - {name: wheel0, shapes: [{cylinder: [0.118, 0.0216], rpy: [1.5707963267948966, 0, 0]}], mass: 1, joint: {type: revolute, axis: y, parent: chassis, parent_anchor: [0.167, 0.287, 0], kd: 200, target_velocity: "4.04 * min(t, 1)"}}
        - {name: wheel1, shapes: [{cylinder: [0.118, 0.0216], rpy: [1.5707963267948966, 0, 0]}], mass: 1, joint: {type: revolute, axis: y, parent: chassis, parent_anchor: [0.167, -0.287, 0], kd: 200, target_velocity: "4.04 * min(t, 1)"}}
        - {name: wheel2, shapes: [{cylinder: [0.118, 0.0216], rpy: [1.5707963267948966, 0, 0]}], mass: 1, joint: {type: revolute, axis: y, parent: chassis, parent_anchor: [-0.167, 0.287, 0], kd: 200, target_velocity: "4.04 * min(t, 1)"}}
        - {name: wheel3, shapes: [{cylinder: [0.118, 0.0216], rpy: [1.5707963267948966, 0, 0]}], mass: 1, joint: {type: revolute, axis: y, parent: chassis, parent_anchor: [-0.167, -0.287, 0], kd: 200, target_velocity: "4.04 * min(t, 1)"}}
      metrics: {miss_mm: {kind: expression, body: chassis, value: "1000 * hypot(x - x0 - 1.1918, y - y0)", reduce: final}, bump_mm: {kind: expression, body: chassis, value: "1000 * abs(z - z0)", reduce: max}}
  - label: wheeled-8
    set: {substeps: 4, iterations: 12}
    limits: {miss_mm: {max: 20}, bump_mm: {max: 1}}
    scene:
      ground: false
      duration: 3
      material: {mu: 0.671, gap: 0.1}
      bodies:
        - {name: chassis, shapes: [{hull: [[0.15244, 0.070031, -0.03], [0.063143, 0.16907, -0.03], [-0.063143, 0.16907, -0.03], [-0.15244, 0.070031, -0.03], [-0.15244, -0.070031, -0.03], [-0.063143, -0.16907, -0.03], [0.063143, -0.16907, -0.03], [0.15244, -0.070031, -0.03], [0.15244, 0.070031, 0.03], [0.063143, 0.16907, 0.03], [-0.063143, 0.16907, 0.03], [-0.15244, 0.070031, 0.03], [-0.15244, -0.070031, 0.03], [-0.063143, -0.16907, 0.03], [0.063143, -0.16907, 0.03], [0.15244, -0.070031, 0.03]]}], mass: 9.86, position: [0, 0, 0.0795]}
        - {name: wheel0, shapes: [{cylinder: [0.0795, 0.0281], rpy: [1.5707963267948966, 0, 0]}], mass: 1, joint: {type: revolute, axis: y, parent: chassis, parent_anchor: [0.165, 0.243, 0], kd: 200, target_velocity: "5.02 * min(t, 1)"}}
        - {name: wheel1, shapes: [{cylinder: [0.0795, 0.0281], rpy: [1.5707963267948966, 0, 0]}], mass: 1, joint: {type: revolute, axis: y, parent: chassis, parent_anchor: [0.165, -0.243, 0], kd: 200, target_velocity: "5.02 * min(t, 1)"}}
        - {name: wheel2, shapes: [{cylinder: [0.0795, 0.0281], rpy: [1.5707963267948966, 0, 0]}], mass: 1, joint: {type: revolute, axis: y, parent: chassis, parent_anchor: [-0.165, 0.243, 0], kd: 200, target_velocity: "5.02 * min(t, 1)"}}
        - {name: wheel3, shapes: [{cylinder: [0.0795, 0.0281], rpy: [1.5707963267948966, 0, 0]}], mass: 1, joint: {type: revolute, axis: y, parent: chassis, parent_anchor: [-0.165, -0.243, 0], kd: 200, target_velocity: "5.02 * min(t, 1)"}}
        - {name: floor, type: static, box: [3, 3, 0.1], position: [0, 0, -0.1]}
      metrics: {miss_mm: {kind: expression, body: chassis, value: "1000 * hypot(x - x0 - 0.99772, y - y0)", reduce: final}, bump_mm: {kind: expression, body: chassis, value: "1000 * abs(z - z0)", reduce: max}}
  - label: arm-1
    set: {substeps: 4, iterations: 12}
    limits: {miss_mm: {max: 10}, sag_mm: {max: 3}}
    scene:
      ground: true
      duration: 2
      material: {mu: 0.891, gap: 0.01}
      bodies:
        - {name: turret, shapes: [{cylinder: [0.01, 0.01]}], mass: 1, joint: {type: revolute, ke: 20000.0, kd: 100, limits: [-2, 2], axis: z, parent_anchor: [0, 0, 0.5], target: "0.252 * (1 - cos(pi * t))"}}
        - {name: upper, shapes: [{hull: [[0.075758, 0.007654, -0.02], [0.03138, 0.018478, -0.02], [-0.03138, 0.018478, -0.02], [-0.075758, 0.007654, -0.02], [-0.075758, -0.007654, -0.02], [-0.03138, -0.018478, -0.02], [0.03138, -0.018478, -0.02], [0.075758, -0.007654, -0.02], [0.075758, 0.007654, 0.02], [0.03138, 0.018478, 0.02], [-0.03138, 0.018478, 0.02], [-0.075758, 0.007654, 0.02], [-0.075758, -0.007654, 0.02], [-0.03138, -0.018478, 0.02], [0.03138, -0.018478, 0.02], [0.075758, -0.007654, 0.02]], position: [0.1025, 0, 0]}], mass: 1.87, joint: {type: revolute, ke: 20000.0, kd: 100, limits: [-2, 2], axis: y, parent: turret}}
        - {name: lower, shapes: [{hull: [[0.075758, 0.007654, -0.02], [0.03138, 0.018478, -0.02], [-0.03138, 0.018478, -0.02], [-0.075758, 0.007654, -0.02], [-0.075758, -0.007654, -0.02], [-0.03138, -0.018478, -0.02], [0.03138, -0.018478, -0.02], [0.075758, -0.007654, -0.02], [0.075758, 0.007654, 0.02], [0.03138, 0.018478, 0.02], [-0.03138, 0.018478, 0.02], [-0.075758, 0.007654, 0.02], [-0.075758, -0.007654, 0.02], [-0.03138, -0.018478, 0.02], [0.03138, -0.018478, 0.02], [0.075758, -0.007654, 0.02]], position: [0.1025, 0, 0]}], mass: 0.5, joint: {type: revolute, ke: 20000.0, kd: 100, limits: [-2, 2], axis: y, parent: upper, parent_anchor: [0.205, 0, 0]}}
        - {name: tray, shapes: [{hull: [[0.056569, 0.056569, -0.005], [-0.056569, 0.056569, -0.005], [-0.056569, -0.056569, -0.005], [0.056569, -0.056569, -0.005], [0.056569, 0.056569, 0.005], [-0.056569, 0.056569, 0.005], [-0.056569, -0.056569, 0.005], [0.056569, -0.056569, 0.005]], position: [0.08, 0, 0]}], mass: 0.2, joint: {type: revolute, ke: 20000.0, kd: 100, limits: [-2, 2], axis: x, parent: lower, parent_anchor: [0.205, 0, 0]}}
        - {name: load, position: [0.49, 0.0, 0.5307], mass: 0.288, box: [0.0257, 0.0257, 0.0257]}
      metrics: {miss_mm: {kind: expression, body: load, value: "1000 * hypot(x - 0.49 * cos(0.252 * (1 - cos(pi * t))), y - 0.49 * sin(0.252 * (1 - cos(pi * t))))", reduce: max}, sag_mm: {kind: expression, body: load, value: "1000 * abs(z - z0)", reduce: max, from: 0.5}}
  - label: arm-2
    set: {substeps: 2, iterations: 32}
    limits: {miss_mm: {max: 10}, sag_mm: {max: 3}}
    scene:
      ground: true
      duration: 2
      material: {mu: 0.982, gap: 0.1}
      bodies:
        - {name: turret, shapes: [{cylinder: [0.01, 0.01]}], mass: 1, joint: {type: revolute, ke: 20000.0, kd: 100, limits: [-2, 2], axis: z, parent_anchor: [0, 0, 0.5], target: "0.324 * (1 - cos(pi * t))"}}
        - {name: upper, shapes: [{hull: [[0.05765, 0.007654, -0.02], [0.023879, 0.018478, -0.02], [-0.023879, 0.018478, -0.02], [-0.05765, 0.007654, -0.02], [-0.05765, -0.007654, -0.02], [-0.023879, -0.018478, -0.02], [0.023879, -0.018478, -0.02], [0.05765, -0.007654, -0.02], [0.051885, 0.006888, 0.02], [0.021492, 0.01663, 0.02], [-0.021492, 0.01663, 0.02], [-0.051885, 0.006888, 0.02], [-0.051885, -0.006888, 0.02], [-0.021492, -0.01663, 0.02], [0.021492, -0.01663, 0.02], [0.051885, -0.006888, 0.02]], position: [0.078, 0, 0]}], mass: 1.09, joint: {type: revolute, ke: 20000.0, kd: 100, limits: [-2, 2], axis: y, parent: turret}}
        - {name: lower, shapes: [{hull: [[0.05765, 0.007654, -0.02], [0.023879, 0.018478, -0.02], [-0.023879, 0.018478, -0.02], [-0.05765, 0.007654, -0.02], [-0.05765, -0.007654, -0.02], [-0.023879, -0.018478, -0.02], [0.023879, -0.018478, -0.02], [0.05765, -0.007654, -0.02], [0.051885, 0.006888, 0.02], [0.021492, 0.01663, 0.02], [-0.021492, 0.01663, 0.02], [-0.051885, 0.006888, 0.02], [-0.051885, -0.006888, 0.02], [-0.021492, -0.01663, 0.02], [0.021492, -0.01663, 0.02], [0.051885, -0.006888, 0.02]], position: [0.078, 0, 0]}], mass: 0.5, joint: {type: revolute, ke: 20000.0, kd: 100, limits: [-2, 2], axis: y, parent: upper, parent_anchor: [0.156, 0, 0]}}
        - {name: tray, shapes: [{hull: [[0.07391, 0.030615, -0.005], [0.030615, 0.07391, -0.005], [-0.030615, 0.07391, -0.005], [-0.07391, 0.030615, -0.005], [-0.07391, -0.030615, -0.005], [-0.030615, -0.07391, -0.005], [0.030615, -0.07391, -0.005], [0.07391, -0.030615, -0.005], [0.07391, 0.030615, 0.005], [0.030615, 0.07391, 0.005], [-0.030615, 0.07391, 0.005], [-0.07391, 0.030615, 0.005], [-0.07391, -0.030615, 0.005], [-0.030615, -0.07391, 0.005], [0.030615, -0.07391, 0.005], [0.07391, -0.030615, 0.005]], position: [0.08, 0, 0]}], mass: 0.2, joint: {type: revolute, ke: 20000.0, kd: 100, limits: [-2, 2], axis: x, parent: lower, parent_anchor: [0.156, 0, 0]}}
        - {name: load, position: [0.392, 0.0, 0.5433], mass: 1.53, box: [0.0383, 0.0383, 0.0383]}
      metrics: {miss_mm: {kind: expression, body: load, value: "1000 * hypot(x - 0.392 * cos(0.324 * (1 - cos(pi * t))), y - 0.392 * sin(0.324 * (1 - cos(pi * t))))", reduce: max}, sag_mm: {kind: expression, body: load, value: "1000 * abs(z - z0)", reduce: max, from: 0.5}}
  - label: arm-3
    set: {substeps: 4, iterations: 4}
    limits: {miss_mm: {max: 6}, sag_mm: {max: 3}}
    scene:
      ground: true
      duration: 2
      material: {mu: 0.606, gap: 0.1}
      bodies:
        - {name: turret, shapes: [{cylinder: [0.01, 0.01]}], mass: 1, joint: {type: revolute, ke: 20000.0, kd: 100, limits: [-2, 2], axis: z, parent_anchor: [0, 0, 0.5], target: "0.239 * (1 - cos(pi * t))"}}
        - {name: upper, shapes: [{hull: [[0.094274, 0.005176, -0.02], [0.069014, 0.014142, -0.02], [0.025261, 0.019319, -0.02], [-0.025261, 0.019319, -0.02], [-0.069014, 0.014142, -0.02], [-0.094274, 0.005176, -0.02], [-0.094274, -0.005176, -0.02], [-0.069014, -0.014142, -0.02], [-0.025261, -0.019319, -0.02], [0.025261, -0.019319, -0.02], [0.069014, -0.014142, -0.02], [0.094274, -0.005176, -0.02], [0.094274, 0.005176, 0.02], [0.069014, 0.014142, 0.02], [0.025261, 0.019319, 0.02], [-0.025261, 0.019319, 0.02], [-0.069014, 0.014142, 0.02], [-0.094274, 0.005176, 0.02], [-0.094274, -0.005176, 0.02], [-0.069014, -0.014142, 0.02], [-0.025261, -0.019319, 0.02], [0.025261, -0.019319, 0.02], [0.069014, -0.014142, 0.02], [0.094274, -0.005176, 0.02]], position: [0.122, 0, 0]}], mass: 1.36, joint: {type: revolute, ke: 20000.0, kd: 100, limits: [-2, 2], axis: y, parent: turret}}
        - {name: lower, shapes: [{hull: [[0.094274, 0.005176, -0.02], [0.069014, 0.014142, -0.02], [0.025261, 0.019319, -0.02], [-0.025261, 0.019319, -0.02], [-0.069014, 0.014142, -0.02], [-0.094274, 0.005176, -0.02], [-0.094274, -0.005176, -0.02], [-0.069014, -0.014142, -0.02], [-0.025261, -0.019319, -0.02], [0.025261, -0.019319, -0.02], [0.069014, -0.014142, -0.02], [0.094274, -0.005176, -0.02], [0.094274, 0.005176, 0.02], [0.069014, 0.014142, 0.02], [0.025261, 0.019319, 0.02], [-0.025261, 0.019319, 0.02], [-0.069014, 0.014142, 0.02], [-0.094274, 0.005176, 0.02], [-0.094274, -0.005176, 0.02], [-0.069014, -0.014142, 0.02], [-0.025261, -0.019319, 0.02], [0.025261, -0.019319, 0.02], [0.069014, -0.014142, 0.02], [0.094274, -0.005176, 0.02]], position: [0.122, 0, 0]}], mass: 0.5, joint: {type: revolute, ke: 20000.0, kd: 100, limits: [-2, 2], axis: y, parent: upper, parent_anchor: [0.244, 0, 0]}}
        - {name: tray, shapes: [{hull: [[0.07391, 0.030615, -0.005], [0.030615, 0.07391, -0.005], [-0.030615, 0.07391, -0.005], [-0.07391, 0.030615, -0.005], [-0.07391, -0.030615, -0.005], [-0.030615, -0.07391, -0.005], [0.030615, -0.07391, -0.005], [0.07391, -0.030615, -0.005], [0.07391, 0.030615, 0.005], [0.030615, 0.07391, 0.005], [-0.030615, 0.07391, 0.005], [-0.07391, 0.030615, 0.005], [-0.07391, -0.030615, 0.005], [-0.030615, -0.07391, 0.005], [0.030615, -0.07391, 0.005], [0.07391, -0.030615, 0.005]], position: [0.08, 0, 0]}], mass: 0.2, joint: {type: revolute, ke: 20000.0, kd: 100, limits: [-2, 2], axis: x, parent: lower, parent_anchor: [0.244, 0, 0]}}
        - {name: load, position: [0.568, 0.0, 0.5394], mass: 1.77, cylinder: [0.0344, 0.0344]}
      metrics: {miss_mm: {kind: expression, body: load, value: "1000 * hypot(x - 0.568 * cos(0.239 * (1 - cos(pi * t))), y - 0.568 * sin(0.239 * (1 - cos(pi * t))))", reduce: max}, sag_mm: {kind: expression, body: load, value: "1000 * abs(z - z0)", reduce: max, from: 0.5}}
  - label: arm-4
    set: {substeps: 2, iterations: 4}
    limits: {miss_mm: {max: 10}, sag_mm: {max: 3}}
    scene:
      ground: true
      duration: 2
      material: {mu: 0.621, gap: 0.01}
      bodies:
        - {name: turret, shapes: [{cylinder: [0.01, 0.01]}], mass: 1, joint: {type: revolute, ke: 20000.0, kd: 100, limits: [-2, 2], axis: z, parent_anchor: [0, 0, 0.5], target: "0.261 * (1 - cos(pi * t))"}}
        - {name: upper, shapes: [{hull: [[0.056541, 0.007654, -0.02], [0.02342, 0.018478, -0.02], [-0.02342, 0.018478, -0.02], [-0.056541, 0.007654, -0.02], [-0.056541, -0.007654, -0.02], [-0.02342, -0.018478, -0.02], [0.02342, -0.018478, -0.02], [0.056541, -0.007654, -0.02], [0.056541, 0.007654, 0.02], [0.02342, 0.018478, 0.02], [-0.02342, 0.018478, 0.02], [-0.056541, 0.007654, 0.02], [-0.056541, -0.007654, 0.02], [-0.02342, -0.018478, 0.02], [0.02342, -0.018478, 0.02], [0.056541, -0.007654, 0.02]], position: [0.0765, 0, 0]}], mass: 0.519, joint: {type: revolute, ke: 20000.0, kd: 100, limits: [-2, 2], axis: y, parent: turret}}
        - {name: lower, shapes: [{hull: [[0.056541, 0.007654, -0.02], [0.02342, 0.018478, -0.02], [-0.02342, 0.018478, -0.02], [-0.056541, 0.007654, -0.02], [-0.056541, -0.007654, -0.02], [-0.02342, -0.018478, -0.02], [0.02342, -0.018478, -0.02], [0.056541, -0.007654, -0.02], [0.056541, 0.007654, 0.02], [0.02342, 0.018478, 0.02], [-0.02342, 0.018478, 0.02], [-0.056541, 0.007654, 0.02], [-0.056541, -0.007654, 0.02], [-0.02342, -0.018478, 0.02], [0.02342, -0.018478, 0.02], [0.056541, -0.007654, 0.02]], position: [0.0765, 0, 0]}], mass: 0.5, joint: {type: revolute, ke: 20000.0, kd: 100, limits: [-2, 2], axis: y, parent: upper, parent_anchor: [0.153, 0, 0]}}
        - {name: tray, shapes: [{hull: [[0.056569, 0.056569, -0.005], [-0.056569, 0.056569, -0.005], [-0.056569, -0.056569, -0.005], [0.056569, -0.056569, -0.005], [0.050912, 0.050912, 0.005], [-0.050912, 0.050912, 0.005], [-0.050912, -0.050912, 0.005], [0.050912, -0.050912, 0.005]], position: [0.08, 0, 0]}], mass: 0.2, joint: {type: revolute, ke: 20000.0, kd: 100, limits: [-2, 2], axis: x, parent: lower, parent_anchor: [0.153, 0, 0]}}
        - {name: load, position: [0.386, 0.0, 0.534], mass: 1.63, box: [0.029, 0.029, 0.029]}
      metrics: {miss_mm: {kind: expression, body: load, value: "1000 * hypot(x - 0.386 * cos(0.261 * (1 - cos(pi * t))), y - 0.386 * sin(0.261 * (1 - cos(pi * t))))", reduce: max}, sag_mm: {kind: expression, body: load, value: "1000 * abs(z - z0)", reduce: max, from: 0.5}}
  - label: arm-5
    set: {substeps: 8, iterations: 4}
    limits: {miss_mm: {max: 6}, sag_mm: {max: 3}}
    scene:
      ground: true
      duration: 2
      material: {mu: 0.643, gap: 0.1}
      bodies:
        - {name: turret, shapes: [{cylinder: [0.01, 0.01]}], mass: 1, joint: {type: revolute, ke: 20000.0, kd: 100, limits: [-2, 2], axis: z, parent_anchor: [0, 0, 0.5], target: "0.21 * (1 - cos(pi * t))"}}
        - {name: upper, shapes: [{hull: [[0.08732, 0.005176, -0.02], [0.063922, 0.014142, -0.02], [0.023397, 0.019319, -0.02], [-0.023397, 0.019319, -0.02], [-0.063922, 0.014142, -0.02], [-0.08732, 0.005176, -0.02], [-0.08732, -0.005176, -0.02], [-0.063922, -0.014142, -0.02], [-0.023397, -0.019319, -0.02], [0.023397, -0.019319, -0.02], [0.063922, -0.014142, -0.02], [0.08732, -0.005176, -0.02], [0.08732, 0.005176, 0.02], [0.063922, 0.014142, 0.02], [0.023397, 0.019319, 0.02], [-0.023397, 0.019319, 0.02], [-0.063922, 0.014142, 0.02], [-0.08732, 0.005176, 0.02], [-0.08732, -0.005176, 0.02], [-0.063922, -0.014142, 0.02], [-0.023397, -0.019319, 0.02], [0.023397, -0.019319, 0.02], [0.063922, -0.014142, 0.02], [0.08732, -0.005176, 0.02]], position: [0.113, 0, 0]}], mass: 1.45, joint: {type: revolute, ke: 20000.0, kd: 100, limits: [-2, 2], axis: y, parent: turret}}
        - {name: lower, shapes: [{hull: [[0.08732, 0.005176, -0.02], [0.063922, 0.014142, -0.02], [0.023397, 0.019319, -0.02], [-0.023397, 0.019319, -0.02], [-0.063922, 0.014142, -0.02], [-0.08732, 0.005176, -0.02], [-0.08732, -0.005176, -0.02], [-0.063922, -0.014142, -0.02], [-0.023397, -0.019319, -0.02], [0.023397, -0.019319, -0.02], [0.063922, -0.014142, -0.02], [0.08732, -0.005176, -0.02], [0.08732, 0.005176, 0.02], [0.063922, 0.014142, 0.02], [0.023397, 0.019319, 0.02], [-0.023397, 0.019319, 0.02], [-0.063922, 0.014142, 0.02], [-0.08732, 0.005176, 0.02], [-0.08732, -0.005176, 0.02], [-0.063922, -0.014142, 0.02], [-0.023397, -0.019319, 0.02], [0.023397, -0.019319, 0.02], [0.063922, -0.014142, 0.02], [0.08732, -0.005176, 0.02]], position: [0.113, 0, 0]}], mass: 0.5, joint: {type: revolute, ke: 20000.0, kd: 100, limits: [-2, 2], axis: y, parent: upper, parent_anchor: [0.226, 0, 0]}}
        - {name: tray, shapes: [{hull: [[0.056569, 0.056569, -0.005], [-0.056569, 0.056569, -0.005], [-0.056569, -0.056569, -0.005], [0.056569, -0.056569, -0.005], [0.056569, 0.056569, 0.005], [-0.056569, 0.056569, 0.005], [-0.056569, -0.056569, 0.005], [0.056569, -0.056569, 0.005]], position: [0.08, 0, 0]}], mass: 0.2, joint: {type: revolute, ke: 20000.0, kd: 100, limits: [-2, 2], axis: x, parent: lower, parent_anchor: [0.226, 0, 0]}}
        - {name: load, position: [0.532, 0.0, 0.538], mass: 1.12, box: [0.033, 0.033, 0.033]}
      metrics: {miss_mm: {kind: expression, body: load, value: "1000 * hypot(x - 0.532 * cos(0.21 * (1 - cos(pi * t))), y - 0.532 * sin(0.21 * (1 - cos(pi * t))))", reduce: max}, sag_mm: {kind: expression, body: load, value: "1000 * abs(z - z0)", reduce: max, from: 0.5}}
  - label: arm-6
    set: {substeps: 2, iterations: 4}
    limits: {miss_mm: {max: 6}, sag_mm: {max: 1.5}}
    scene:
      ground: true
      duration: 2
      material: {mu: 0.671, gap: 0.1}
      bodies:
        - {name: turret, shapes: [{cylinder: [0.01, 0.01]}], mass: 1, joint: {type: revolute, ke: 20000.0, kd: 100, limits: [-2, 2], axis: z, parent_anchor: [0, 0, 0.5], target: "0.305 * (1 - cos(pi * t))"}}
        - {name: upper, shapes: [{hull: [[0.076888, 0.005176, -0.02], [0.056286, 0.014142, -0.02], [0.020602, 0.019319, -0.02], [-0.020602, 0.019319, -0.02], [-0.056286, 0.014142, -0.02], [-0.076888, 0.005176, -0.02], [-0.076888, -0.005176, -0.02], [-0.056286, -0.014142, -0.02], [-0.020602, -0.019319, -0.02], [0.020602, -0.019319, -0.02], [0.056286, -0.014142, -0.02], [0.076888, -0.005176, -0.02], [0.076888, 0.005176, 0.02], [0.056286, 0.014142, 0.02], [0.020602, 0.019319, 0.02], [-0.020602, 0.019319, 0.02], [-0.056286, 0.014142, 0.02], [-0.076888, 0.005176, 0.02], [-0.076888, -0.005176, 0.02], [-0.056286, -0.014142, 0.02], [-0.020602, -0.019319, 0.02], [0.020602, -0.019319, 0.02], [0.056286, -0.014142, 0.02], [0.076888, -0.005176, 0.02]], position: [0.0995, 0, 0]}], mass: 1.19, joint: {type: revolute, ke: 20000.0, kd: 100, limits: [-2, 2], axis: y, parent: turret}}
        - {name: lower, shapes: [{hull: [[0.076888, 0.005176, -0.02], [0.056286, 0.014142, -0.02], [0.020602, 0.019319, -0.02], [-0.020602, 0.019319, -0.02], [-0.056286, 0.014142, -0.02], [-0.076888, 0.005176, -0.02], [-0.076888, -0.005176, -0.02], [-0.056286, -0.014142, -0.02], [-0.020602, -0.019319, -0.02], [0.020602, -0.019319, -0.02], [0.056286, -0.014142, -0.02], [0.076888, -0.005176, -0.02], [0.076888, 0.005176, 0.02], [0.056286, 0.014142, 0.02], [0.020602, 0.019319, 0.02], [-0.020602, 0.019319, 0.02], [-0.056286, 0.014142, 0.02], [-0.076888, 0.005176, 0.02], [-0.076888, -0.005176, 0.02], [-0.056286, -0.014142, 0.02], [-0.020602, -0.019319, 0.02], [0.020602, -0.019319, 0.02], [0.056286, -0.014142, 0.02], [0.076888, -0.005176, 0.02]], position: [0.0995, 0, 0]}], mass: 0.5, joint: {type: revolute, ke: 20000.0, kd: 100, limits: [-2, 2], axis: y, parent: upper, parent_anchor: [0.199, 0, 0]}}
        - {name: tray, shapes: [{hull: [[0.07391, 0.030615, -0.005], [0.030615, 0.07391, -0.005], [-0.030615, 0.07391, -0.005], [-0.07391, 0.030615, -0.005], [-0.07391, -0.030615, -0.005], [-0.030615, -0.07391, -0.005], [0.030615, -0.07391, -0.005], [0.07391, -0.030615, -0.005], [0.07391, 0.030615, 0.005], [0.030615, 0.07391, 0.005], [-0.030615, 0.07391, 0.005], [-0.07391, 0.030615, 0.005], [-0.07391, -0.030615, 0.005], [-0.030615, -0.07391, 0.005], [0.030615, -0.07391, 0.005], [0.07391, -0.030615, 0.005]], position: [0.08, 0, 0]}], mass: 0.2, joint: {type: revolute, ke: 20000.0, kd: 100, limits: [-2, 2], axis: x, parent: lower, parent_anchor: [0.199, 0, 0]}}
        - {name: load, position: [0.478, 0.0, 0.5304], mass: 0.488, cylinder: [0.0254, 0.0254]}
      metrics: {miss_mm: {kind: expression, body: load, value: "1000 * hypot(x - 0.478 * cos(0.305 * (1 - cos(pi * t))), y - 0.478 * sin(0.305 * (1 - cos(pi * t))))", reduce: max}, sag_mm: {kind: expression, body: load, value: "1000 * abs(z - z0)", reduce: max, from: 0.5}}
  - label: arm-7
    set: {substeps: 8, iterations: 4}
    limits: {miss_mm: {max: 10}, sag_mm: {max: 1.5}}
    scene:
      ground: true
      duration: 2
      material: {mu: 0.941, gap: 0.1}
      bodies:
        - {name: turret, shapes: [{cylinder: [0.01, 0.01]}], mass: 1, joint: {type: revolute, ke: 20000.0, kd: 100, limits: [-2, 2], axis: z, parent_anchor: [0, 0, 0.5], target: "0.208 * (1 - cos(pi * t))"}}
        - {name: upper, shapes: [{hull: [[0.091956, 0.005176, -0.02], [0.067317, 0.014142, -0.02], [0.02464, 0.019319, -0.02], [-0.02464, 0.019319, -0.02], [-0.067317, 0.014142, -0.02], [-0.091956, 0.005176, -0.02], [-0.091956, -0.005176, -0.02], [-0.067317, -0.014142, -0.02], [-0.02464, -0.019319, -0.02], [0.02464, -0.019319, -0.02], [0.067317, -0.014142, -0.02], [0.091956, -0.005176, -0.02], [0.091956, 0.005176, 0.02], [0.067317, 0.014142, 0.02], [0.02464, 0.019319, 0.02], [-0.02464, 0.019319, 0.02], [-0.067317, 0.014142, 0.02], [-0.091956, 0.005176, 0.02], [-0.091956, -0.005176, 0.02], [-0.067317, -0.014142, 0.02], [-0.02464, -0.019319, 0.02], [0.02464, -0.019319, 0.02], [0.067317, -0.014142, 0.02], [0.091956, -0.005176, 0.02]], position: [0.119, 0, 0]}], mass: 1.62, joint: {type: revolute, ke: 20000.0, kd: 100, limits: [-2, 2], axis: y, parent: turret}}
        - {name: lower, shapes: [{hull: [[0.091956, 0.005176, -0.02], [0.067317, 0.014142, -0.02], [0.02464, 0.019319, -0.02], [-0.02464, 0.019319, -0.02], [-0.067317, 0.014142, -0.02], [-0.091956, 0.005176, -0.02], [-0.091956, -0.005176, -0.02], [-0.067317, -0.014142, -0.02], [-0.02464, -0.019319, -0.02], [0.02464, -0.019319, -0.02], [0.067317, -0.014142, -0.02], [0.091956, -0.005176, -0.02], [0.091956, 0.005176, 0.02], [0.067317, 0.014142, 0.02], [0.02464, 0.019319, 0.02], [-0.02464, 0.019319, 0.02], [-0.067317, 0.014142, 0.02], [-0.091956, 0.005176, 0.02], [-0.091956, -0.005176, 0.02], [-0.067317, -0.014142, 0.02], [-0.02464, -0.019319, 0.02], [0.02464, -0.019319, 0.02], [0.067317, -0.014142, 0.02], [0.091956, -0.005176, 0.02]], position: [0.119, 0, 0]}], mass: 0.5, joint: {type: revolute, ke: 20000.0, kd: 100, limits: [-2, 2], axis: y, parent: upper, parent_anchor: [0.238, 0, 0]}}
        - {name: tray, shapes: [{hull: [[0.056569, 0.056569, -0.005], [-0.056569, 0.056569, -0.005], [-0.056569, -0.056569, -0.005], [0.056569, -0.056569, -0.005], [0.056569, 0.056569, 0.005], [-0.056569, 0.056569, 0.005], [-0.056569, -0.056569, 0.005], [0.056569, -0.056569, 0.005]], position: [0.08, 0, 0]}], mass: 0.2, joint: {type: revolute, ke: 20000.0, kd: 100, limits: [-2, 2], axis: x, parent: lower, parent_anchor: [0.238, 0, 0]}}
        - {name: load, position: [0.556, 0.0, 0.5357], mass: 1.51, cylinder: [0.0307, 0.0307]}
      metrics: {miss_mm: {kind: expression, body: load, value: "1000 * hypot(x - 0.556 * cos(0.208 * (1 - cos(pi * t))), y - 0.556 * sin(0.208 * (1 - cos(pi * t))))", reduce: max}, sag_mm: {kind: expression, body: load, value: "1000 * abs(z - z0)", reduce: max, from: 0.5}}
  - label: arm-8
    set: {substeps: 2, iterations: 4}
    limits: {miss_mm: {max: 6}, sag_mm: {max: 1.5}}
    scene:
      ground: true
      duration: 2
      material: {mu: 0.762, gap: 0.01}
      bodies:
        - {name: turret, shapes: [{cylinder: [0.01, 0.01]}], mass: 1, joint: {type: revolute, ke: 20000.0, kd: 100, limits: [-2, 2], axis: z, parent_anchor: [0, 0, 0.5], target: "0.298 * (1 - cos(pi * t))"}}
        - {name: upper, shapes: [{box: [0.0776, 0.02, 0.02], position: [0.097, 0, 0]}], mass: 1.81, joint: {type: revolute, ke: 20000.0, kd: 100, limits: [-2, 2], axis: y, parent: turret}}
        - {name: lower, shapes: [{box: [0.0776, 0.02, 0.02], position: [0.097, 0, 0]}], mass: 0.5, joint: {type: revolute, ke: 20000.0, kd: 100, limits: [-2, 2], axis: y, parent: upper, parent_anchor: [0.194, 0, 0]}}
        - {name: tray, shapes: [{box: [0.08, 0.08, 0.005], position: [0.08, 0, 0]}], mass: 0.2, joint: {type: revolute, ke: 20000.0, kd: 100, limits: [-2, 2], axis: x, parent: lower, parent_anchor: [0.194, 0, 0]}}
        - {name: load, position: [0.468, 0.0, 0.5363], mass: 1.57, box: [0.0313, 0.0313, 0.0313]}
      metrics: {miss_mm: {kind: expression, body: load, value: "1000 * hypot(x - 0.468 * cos(0.298 * (1 - cos(pi * t))), y - 0.468 * sin(0.298 * (1 - cos(pi * t))))", reduce: max}, sag_mm: {kind: expression, body: load, value: "1000 * abs(z - z0)", reduce: max, from: 0.5}}
  - label: legged-1
    set: {substeps: 8, iterations: 12}
    limits: {stray_mm: {max: 150}, sink_mm: {max: 0.5}}
    scene:
      ground: true
      duration: 2
      material: {mu: 0.601, gap: 0.01}
      bodies:
        - {name: trunk, shapes: [{hull: [[0.141421, 0.049497, -0.04], [-0.141421, 0.049497, -0.04], [-0.141421, -0.049497, -0.04], [0.141421, -0.049497, -0.04], [0.141421, 0.049497, 0.04], [-0.141421, 0.049497, 0.04], [-0.141421, -0.049497, 0.04], [0.141421, -0.049497, 0.04]]}], mass: 4.44, position: [0.0, 0.0, 0.24557]}
        - {name: thigh0, shapes: [{hull: [[0.010607, 0.010607, -0.0462], [-0.010607, 0.010607, -0.0462], [-0.010607, -0.010607, -0.0462], [0.010607, -0.010607, -0.0462], [0.009546, 0.009546, 0.0462], [-0.009546, 0.009546, 0.0462], [-0.009546, -0.009546, 0.0462], [0.009546, -0.009546, 0.0462]], position: [0, 0, -0.077]}], mass: 0.8, joint: {type: revolute, axis: y, ke: 230.0, kd: 4, effort_limit: 40, limits: [-2.6, 2.6], parent: trunk, parent_anchor: [0.19, 0.12, 0], q: 0.749, target: "(0.749 + 0.173 * max(1 * sin(4 * pi * t), 0)^2)"}}
        - {name: shin0, shapes: [{cylinder: [0.02, 0.01], rpy: [1.5707963267948966, 0, 0], position: [0, 0, -0.154]}], mass: 0.2, joint: {type: revolute, axis: y, ke: 230.0, kd: 4, effort_limit: 40, limits: [-2.6, 2.6], parent: thigh0, parent_anchor: [0, 0, -0.154], q: -1.498, target: "-2 * (0.749 + 0.173 * max(1 * sin(4 * pi * t), 0)^2)"}}
        - {name: thigh1, shapes: [{hull: [[0.010607, 0.010607, -0.0462], [-0.010607, 0.010607, -0.0462], [-0.010607, -0.010607, -0.0462], [0.010607, -0.010607, -0.0462], [0.009546, 0.009546, 0.0462], [-0.009546, 0.009546, 0.0462], [-0.009546, -0.009546, 0.0462], [0.009546, -0.009546, 0.0462]], position: [0, 0, -0.077]}], mass: 0.8, joint: {type: revolute, axis: y, ke: 230.0, kd: 4, effort_limit: 40, limits: [-2.6, 2.6], parent: trunk, parent_anchor: [0.19, -0.12, 0], q: 0.749, target: "(0.749 + 0.173 * max(-1 * sin(4 * pi * t), 0)^2)"}}
        - {name: shin1, shapes: [{cylinder: [0.02, 0.01], rpy: [1.5707963267948966, 0, 0], position: [0, 0, -0.154]}], mass: 0.2, joint: {type: revolute, axis: y, ke: 230.0, kd: 4, effort_limit: 40, limits: [-2.6, 2.6], parent: thigh1, parent_anchor: [0, 0, -0.154], q: -1.498, target: "-2 * (0.749 + 0.173 * max(-1 * sin(4 * pi * t), 0)^2)"}}
        - {name: thigh2, shapes: [{hull: [[0.010607, 0.010607, -0.0462], [-0.010607, 0.010607, -0.0462], [-0.010607, -0.010607, -0.0462], [0.010607, -0.010607, -0.0462], [0.009546, 0.009546, 0.0462], [-0.009546, 0.009546, 0.0462], [-0.009546, -0.009546, 0.0462], [0.009546, -0.009546, 0.0462]], position: [0, 0, -0.077]}], mass: 0.8, joint: {type: revolute, axis: y, ke: 230.0, kd: 4, effort_limit: 40, limits: [-2.6, 2.6], parent: trunk, parent_anchor: [-0.19, 0.12, 0], q: 0.749, target: "(0.749 + 0.173 * max(-1 * sin(4 * pi * t), 0)^2)"}}
        - {name: shin2, shapes: [{cylinder: [0.02, 0.01], rpy: [1.5707963267948966, 0, 0], position: [0, 0, -0.154]}], mass: 0.2, joint: {type: revolute, axis: y, ke: 230.0, kd: 4, effort_limit: 40, limits: [-2.6, 2.6], parent: thigh2, parent_anchor: [0, 0, -0.154], q: -1.498, target: "-2 * (0.749 + 0.173 * max(-1 * sin(4 * pi * t), 0)^2)"}}
        - {name: thigh3, shapes: [{hull: [[0.010607, 0.010607, -0.0462], [-0.010607, 0.010607, -0.0462], [-0.010607, -0.010607, -0.0462], [0.010607, -0.010607, -0.0462], [0.009546, 0.009546, 0.0462], [-0.009546, 0.009546, 0.0462], [-0.009546, -0.009546, 0.0462], [0.009546, -0.009546, 0.0462]], position: [0, 0, -0.077]}], mass: 0.8, joint: {type: revolute, axis: y, ke: 230.0, kd: 4, effort_limit: 40, limits: [-2.6, 2.6], parent: trunk, parent_anchor: [-0.19, -0.12, 0], q: 0.749, target: "(0.749 + 0.173 * max(1 * sin(4 * pi * t), 0)^2)"}}
        - {name: shin3, shapes: [{cylinder: [0.02, 0.01], rpy: [1.5707963267948966, 0, 0], position: [0, 0, -0.154]}], mass: 0.2, joint: {type: revolute, axis: y, ke: 230.0, kd: 4, effort_limit: 40, limits: [-2.6, 2.6], parent: thigh3, parent_anchor: [0, 0, -0.154], q: -1.498, target: "-2 * (0.749 + 0.173 * max(1 * sin(4 * pi * t), 0)^2)"}}
      metrics: {stray_mm: {kind: expression, body: trunk, value: "1000 * hypot(x - x0, y - y0)", reduce: max}, sink_mm: {kind: expression, body: shin0, value: "1000 * (0.02 - z + 0.154 * (1 - 2 * (qx^2 + qy^2)))", reduce: max}}
  - label: legged-2
    set: {substeps: 8, iterations: 4}
    limits: {stray_mm: {max: 25}, sink_mm: {max: 1}}
    scene:
      ground: true
      duration: 2
      material: {mu: 0.709, gap: 0.01}
      bodies:
        - {name: trunk, shapes: [{hull: [[0.141421, 0.049497, -0.04], [-0.141421, 0.049497, -0.04], [-0.141421, -0.049497, -0.04], [0.141421, -0.049497, -0.04], [0.141421, 0.049497, 0.04], [-0.141421, 0.049497, 0.04], [-0.141421, -0.049497, 0.04], [0.141421, -0.049497, 0.04]]}], mass: 6.77, position: [0.0, 0.0, 0.272214]}
        - {name: thigh0, shapes: [{hull: [[0.010607, 0.010607, -0.0528], [-0.010607, 0.010607, -0.0528], [-0.010607, -0.010607, -0.0528], [0.010607, -0.010607, -0.0528], [0.009546, 0.009546, 0.0528], [-0.009546, 0.009546, 0.0528], [-0.009546, -0.009546, 0.0528], [0.009546, -0.009546, 0.0528]], position: [0, 0, -0.088]}], mass: 0.8, joint: {type: revolute, axis: y, ke: 312.0, kd: 4, effort_limit: 40, limits: [-2.6, 2.6], parent: trunk, parent_anchor: [0.19, 0.12, 0], q: 0.772, target: "(0.772 + 0.184 * (1 - cos(2 * pi * t)))"}}
        - {name: shin0, shapes: [{cylinder: [0.02, 0.01], rpy: [1.5707963267948966, 0, 0], position: [0, 0, -0.176]}], mass: 0.2, joint: {type: revolute, axis: y, ke: 312.0, kd: 4, effort_limit: 40, limits: [-2.6, 2.6], parent: thigh0, parent_anchor: [0, 0, -0.176], q: -1.544, target: "-2 * (0.772 + 0.184 * (1 - cos(2 * pi * t)))"}}
        - {name: thigh1, shapes: [{hull: [[0.010607, 0.010607, -0.0528], [-0.010607, 0.010607, -0.0528], [-0.010607, -0.010607, -0.0528], [0.010607, -0.010607, -0.0528], [0.009546, 0.009546, 0.0528], [-0.009546, 0.009546, 0.0528], [-0.009546, -0.009546, 0.0528], [0.009546, -0.009546, 0.0528]], position: [0, 0, -0.088]}], mass: 0.8, joint: {type: revolute, axis: y, ke: 312.0, kd: 4, effort_limit: 40, limits: [-2.6, 2.6], parent: trunk, parent_anchor: [0.19, -0.12, 0], q: 0.772, target: "(0.772 + 0.184 * (1 - cos(2 * pi * t)))"}}
        - {name: shin1, shapes: [{cylinder: [0.02, 0.01], rpy: [1.5707963267948966, 0, 0], position: [0, 0, -0.176]}], mass: 0.2, joint: {type: revolute, axis: y, ke: 312.0, kd: 4, effort_limit: 40, limits: [-2.6, 2.6], parent: thigh1, parent_anchor: [0, 0, -0.176], q: -1.544, target: "-2 * (0.772 + 0.184 * (1 - cos(2 * pi * t)))"}}
        - {name: thigh2, shapes: [{hull: [[0.010607, 0.010607, -0.0528], [-0.010607, 0.010607, -0.0528], [-0.010607, -0.010607, -0.0528], [0.010607, -0.010607, -0.0528], [0.009546, 0.009546, 0.0528], [-0.009546, 0.009546, 0.0528], [-0.009546, -0.009546, 0.0528], [0.009546, -0.009546, 0.0528]], position: [0, 0, -0.088]}], mass: 0.8, joint: {type: revolute, axis: y, ke: 312.0, kd: 4, effort_limit: 40, limits: [-2.6, 2.6], parent: trunk, parent_anchor: [-0.19, 0.12, 0], q: 0.772, target: "(0.772 + 0.184 * (1 - cos(2 * pi * t)))"}}
        - {name: shin2, shapes: [{cylinder: [0.02, 0.01], rpy: [1.5707963267948966, 0, 0], position: [0, 0, -0.176]}], mass: 0.2, joint: {type: revolute, axis: y, ke: 312.0, kd: 4, effort_limit: 40, limits: [-2.6, 2.6], parent: thigh2, parent_anchor: [0, 0, -0.176], q: -1.544, target: "-2 * (0.772 + 0.184 * (1 - cos(2 * pi * t)))"}}
        - {name: thigh3, shapes: [{hull: [[0.010607, 0.010607, -0.0528], [-0.010607, 0.010607, -0.0528], [-0.010607, -0.010607, -0.0528], [0.010607, -0.010607, -0.0528], [0.009546, 0.009546, 0.0528], [-0.009546, 0.009546, 0.0528], [-0.009546, -0.009546, 0.0528], [0.009546, -0.009546, 0.0528]], position: [0, 0, -0.088]}], mass: 0.8, joint: {type: revolute, axis: y, ke: 312.0, kd: 4, effort_limit: 40, limits: [-2.6, 2.6], parent: trunk, parent_anchor: [-0.19, -0.12, 0], q: 0.772, target: "(0.772 + 0.184 * (1 - cos(2 * pi * t)))"}}
        - {name: shin3, shapes: [{cylinder: [0.02, 0.01], rpy: [1.5707963267948966, 0, 0], position: [0, 0, -0.176]}], mass: 0.2, joint: {type: revolute, axis: y, ke: 312.0, kd: 4, effort_limit: 40, limits: [-2.6, 2.6], parent: thigh3, parent_anchor: [0, 0, -0.176], q: -1.544, target: "-2 * (0.772 + 0.184 * (1 - cos(2 * pi * t)))"}}
      metrics: {stray_mm: {kind: expression, body: trunk, value: "1000 * hypot(x - x0, y - y0)", reduce: max}, sink_mm: {kind: expression, body: shin0, value: "1000 * (0.02 - z + 0.176 * (1 - 2 * (qx^2 + qy^2)))", reduce: max}}
  - label: legged-3
    set: {substeps: 4, iterations: 12}
    limits: {stray_mm: {max: 25}, sink_mm: {max: 0.5}}
    scene:
      ground: false
      duration: 2
      material: {mu: 0.617, gap: 0.01}
      bodies:
        - {name: trunk, shapes: [{hull: [[0.193185, 0.018117, -0.04], [0.141421, 0.049497, -0.04], [0.051764, 0.067615, -0.04], [-0.051764, 0.067615, -0.04], [-0.141421, 0.049497, -0.04], [-0.193185, 0.018117, -0.04], [-0.193185, -0.018117, -0.04], [-0.141421, -0.049497, -0.04], [-0.051764, -0.067615, -0.04], [0.051764, -0.067615, -0.04], [0.141421, -0.049497, -0.04], [0.193185, -0.018117, -0.04], [0.173867, 0.016306, 0.04], [0.127279, 0.044548, 0.04], [0.046587, 0.060853, 0.04], [-0.046587, 0.060853, 0.04], [-0.127279, 0.044548, 0.04], [-0.173867, 0.016306, 0.04], [-0.173867, -0.016306, 0.04], [-0.127279, -0.044548, 0.04], [-0.046587, -0.060853, 0.04], [0.046587, -0.060853, 0.04], [0.127279, -0.044548, 0.04], [0.173867, -0.016306, 0.04]]}], mass: 5.25, position: [0.0, 0.0, 0.310655]}
        - {name: thigh0, shapes: [{cylinder: [0.015, 0.0558], position: [0, 0, -0.093]}], mass: 0.8, joint: {type: revolute, axis: y, ke: 211.0, kd: 4, effort_limit: 40, limits: [-2.6, 2.6], parent: trunk, parent_anchor: [0.19, 0.12, 0], q: 0.674, target: "(0.674 + 0.151 * (1 - cos(2 * pi * t)))"}}
        - {name: shin0, shapes: [{cylinder: [0.02, 0.01], rpy: [1.5707963267948966, 0, 0], position: [0, 0, -0.186]}], mass: 0.2, joint: {type: revolute, axis: y, ke: 211.0, kd: 4, effort_limit: 40, limits: [-2.6, 2.6], parent: thigh0, parent_anchor: [0, 0, -0.186], q: -1.348, target: "-2 * (0.674 + 0.151 * (1 - cos(2 * pi * t)))"}}
        - {name: thigh1, shapes: [{cylinder: [0.015, 0.0558], position: [0, 0, -0.093]}], mass: 0.8, joint: {type: revolute, axis: y, ke: 211.0, kd: 4, effort_limit: 40, limits: [-2.6, 2.6], parent: trunk, parent_anchor: [0.19, -0.12, 0], q: 0.674, target: "(0.674 + 0.151 * (1 - cos(2 * pi * t)))"}}
        - {name: shin1, shapes: [{cylinder: [0.02, 0.01], rpy: [1.5707963267948966, 0, 0], position: [0, 0, -0.186]}], mass: 0.2, joint: {type: revolute, axis: y, ke: 211.0, kd: 4, effort_limit: 40, limits: [-2.6, 2.6], parent: thigh1, parent_anchor: [0, 0, -0.186], q: -1.348, target: "-2 * (0.674 + 0.151 * (1 - cos(2 * pi * t)))"}}
        - {name: thigh2, shapes: [{cylinder: [0.015, 0.0558], position: [0, 0, -0.093]}], mass: 0.8, joint: {type: revolute, axis: y, ke: 211.0, kd: 4, effort_limit: 40, limits: [-2.6, 2.6], parent: trunk, parent_anchor: [-0.19, 0.12, 0], q: 0.674, target: "(0.674 + 0.151 * (1 - cos(2 * pi * t)))"}}
        - {name: shin2, shapes: [{cylinder: [0.02, 0.01], rpy: [1.5707963267948966, 0, 0], position: [0, 0, -0.186]}], mass: 0.2, joint: {type: revolute, axis: y, ke: 211.0, kd: 4, effort_limit: 40, limits: [-2.6, 2.6], parent: thigh2, parent_anchor: [0, 0, -0.186], q: -1.348, target: "-2 * (0.674 + 0.151 * (1 - cos(2 * pi * t)))"}}
        - {name: thigh3, shapes: [{cylinder: [0.015, 0.0558], position: [0, 0, -0.093]}], mass: 0.8, joint: {type: revolute, axis: y, ke: 211.0, kd: 4, effort_limit: 40, limits: [-2.6, 2.6], parent: trunk, parent_anchor: [-0.19, -0.12, 0], q: 0.674, target: "(0.674 + 0.151 * (1 - cos(2 * pi * t)))"}}
        - {name: shin3, shapes: [{cylinder: [0.02, 0.01], rpy: [1.5707963267948966, 0, 0], position: [0, 0, -0.186]}], mass: 0.2, joint: {type: revolute, axis: y, ke: 211.0, kd: 4, effort_limit: 40, limits: [-2.6, 2.6], parent: thigh3, parent_anchor: [0, 0, -0.186], q: -1.348, target: "-2 * (0.674 + 0.151 * (1 - cos(2 * pi * t)))"}}
        - {name: floor, type: static, box: [3, 3, 0.1], position: [0, 0, -0.1]}
      metrics: {stray_mm: {kind: expression, body: trunk, value: "1000 * hypot(x - x0, y - y0)", reduce: max}, sink_mm: {kind: expression, body: shin0, value: "1000 * (0.02 - z + 0.186 * (1 - 2 * (qx^2 + qy^2)))", reduce: max}}
  - label: legged-4
    set: {substeps: 8, iterations: 12}
    limits: {stray_mm: {max: 25}, sink_mm: {max: 0.5}}
    scene:
      ground: false
      duration: 2
      material: {mu: 0.773, gap: 0.01}
      bodies:
        - {name: trunk, shapes: [{hull: [[0.141421, 0.049497, -0.04], [-0.141421, 0.049497, -0.04], [-0.141421, -0.049497, -0.04], [0.141421, -0.049497, -0.04], [0.141421, 0.049497, 0.04], [-0.141421, 0.049497, 0.04], [-0.141421, -0.049497, 0.04], [0.141421, -0.049497, 0.04]]}], mass: 9.47, position: [0.0, 0.0, 0.280458]}
        - {name: thigh0, shapes: [{hull: [[0.014489, 0.003882, -0.0486], [0.010607, 0.010607, -0.0486], [0.003882, 0.014489, -0.0486], [-0.003882, 0.014489, -0.0486], [-0.010607, 0.010607, -0.0486], [-0.014489, 0.003882, -0.0486], [-0.014489, -0.003882, -0.0486], [-0.010607, -0.010607, -0.0486], [-0.003882, -0.014489, -0.0486], [0.003882, -0.014489, -0.0486], [0.010607, -0.010607, -0.0486], [0.014489, -0.003882, -0.0486], [0.014489, 0.003882, 0.0486], [0.010607, 0.010607, 0.0486], [0.003882, 0.014489, 0.0486], [-0.003882, 0.014489, 0.0486], [-0.010607, 0.010607, 0.0486], [-0.014489, 0.003882, 0.0486], [-0.014489, -0.003882, 0.0486], [-0.010607, -0.010607, 0.0486], [-0.003882, -0.014489, 0.0486], [0.003882, -0.014489, 0.0486], [0.010607, -0.010607, 0.0486], [0.014489, -0.003882, 0.0486]], position: [0, 0, -0.081]}], mass: 0.8, joint: {type: revolute, axis: y, ke: 298.0, kd: 4, effort_limit: 40, limits: [-2.6, 2.6], parent: trunk, parent_anchor: [0.19, 0.12, 0], q: 0.637, target: "(0.637 + 0.159 * (1 - cos(2 * pi * t)))"}}
        - {name: shin0, shapes: [{cylinder: [0.02, 0.01], rpy: [1.5707963267948966, 0, 0], position: [0, 0, -0.162]}], mass: 0.2, joint: {type: revolute, axis: y, ke: 298.0, kd: 4, effort_limit: 40, limits: [-2.6, 2.6], parent: thigh0, parent_anchor: [0, 0, -0.162], q: -1.274, target: "-2 * (0.637 + 0.159 * (1 - cos(2 * pi * t)))"}}
        - {name: thigh1, shapes: [{hull: [[0.014489, 0.003882, -0.0486], [0.010607, 0.010607, -0.0486], [0.003882, 0.014489, -0.0486], [-0.003882, 0.014489, -0.0486], [-0.010607, 0.010607, -0.0486], [-0.014489, 0.003882, -0.0486], [-0.014489, -0.003882, -0.0486], [-0.010607, -0.010607, -0.0486], [-0.003882, -0.014489, -0.0486], [0.003882, -0.014489, -0.0486], [0.010607, -0.010607, -0.0486], [0.014489, -0.003882, -0.0486], [0.014489, 0.003882, 0.0486], [0.010607, 0.010607, 0.0486], [0.003882, 0.014489, 0.0486], [-0.003882, 0.014489, 0.0486], [-0.010607, 0.010607, 0.0486], [-0.014489, 0.003882, 0.0486], [-0.014489, -0.003882, 0.0486], [-0.010607, -0.010607, 0.0486], [-0.003882, -0.014489, 0.0486], [0.003882, -0.014489, 0.0486], [0.010607, -0.010607, 0.0486], [0.014489, -0.003882, 0.0486]], position: [0, 0, -0.081]}], mass: 0.8, joint: {type: revolute, axis: y, ke: 298.0, kd: 4, effort_limit: 40, limits: [-2.6, 2.6], parent: trunk, parent_anchor: [0.19, -0.12, 0], q: 0.637, target: "(0.637 + 0.159 * (1 - cos(2 * pi * t)))"}}
        - {name: shin1, shapes: [{cylinder: [0.02, 0.01], rpy: [1.5707963267948966, 0, 0], position: [0, 0, -0.162]}], mass: 0.2, joint: {type: revolute, axis: y, ke: 298.0, kd: 4, effort_limit: 40, limits: [-2.6, 2.6], parent: thigh1, parent_anchor: [0, 0, -0.162], q: -1.274, target: "-2 * (0.637 + 0.159 * (1 - cos(2 * pi * t)))"}}
        - {name: thigh2, shapes: [{hull: [[0.014489, 0.003882, -0.0486], [0.010607, 0.010607, -0.0486], [0.003882, 0.014489, -0.0486], [-0.003882, 0.014489, -0.0486], [-0.010607, 0.010607, -0.0486], [-0.014489, 0.003882, -0.0486], [-0.014489, -0.003882, -0.0486], [-0.010607, -0.010607, -0.0486], [-0.003882, -0.014489, -0.0486], [0.003882, -0.014489, -0.0486], [0.010607, -0.010607, -0.0486], [0.014489, -0.003882, -0.0486], [0.014489, 0.003882, 0.0486], [0.010607, 0.010607, 0.0486], [0.003882, 0.014489, 0.0486], [-0.003882, 0.014489, 0.0486], [-0.010607, 0.010607, 0.0486], [-0.014489, 0.003882, 0.0486], [-0.014489, -0.003882, 0.0486], [-0.010607, -0.010607, 0.0486], [-0.003882, -0.014489, 0.0486], [0.003882, -0.014489, 0.0486], [0.010607, -0.010607, 0.0486], [0.014489, -0.003882, 0.0486]], position: [0, 0, -0.081]}], mass: 0.8, joint: {type: revolute, axis: y, ke: 298.0, kd: 4, effort_limit: 40, limits: [-2.6, 2.6], parent: trunk, parent_anchor: [-0.19, 0.12, 0], q: 0.637, target: "(0.637 + 0.159 * (1 - cos(2 * pi * t)))"}}
        - {name: shin2, shapes: [{cylinder: [0.02, 0.01], rpy: [1.5707963267948966, 0, 0], position: [0, 0, -0.162]}], mass: 0.2, joint: {type: revolute, axis: y, ke: 298.0, kd: 4, effort_limit: 40, limits: [-2.6, 2.6], parent: thigh2, parent_anchor: [0, 0, -0.162], q: -1.274, target: "-2 * (0.637 + 0.159 * (1 - cos(2 * pi * t)))"}}
        - {name: thigh3, shapes: [{hull: [[0.014489, 0.003882, -0.0486], [0.010607, 0.010607, -0.0486], [0.003882, 0.014489, -0.0486], [-0.003882, 0.014489, -0.0486], [-0.010607, 0.010607, -0.0486], [-0.014489, 0.003882, -0.0486], [-0.014489, -0.003882, -0.0486], [-0.010607, -0.010607, -0.0486], [-0.003882, -0.014489, -0.0486], [0.003882, -0.014489, -0.0486], [0.010607, -0.010607, -0.0486], [0.014489, -0.003882, -0.0486], [0.014489, 0.003882, 0.0486], [0.010607, 0.010607, 0.0486], [0.003882, 0.014489, 0.0486], [-0.003882, 0.014489, 0.0486], [-0.010607, 0.010607, 0.0486], [-0.014489, 0.003882, 0.0486], [-0.014489, -0.003882, 0.0486], [-0.010607, -0.010607, 0.0486], [-0.003882, -0.014489, 0.0486], [0.003882, -0.014489, 0.0486], [0.010607, -0.010607, 0.0486], [0.014489, -0.003882, 0.0486]], position: [0, 0, -0.081]}], mass: 0.8, joint: {type: revolute, axis: y, ke: 298.0, kd: 4, effort_limit: 40, limits: [-2.6, 2.6], parent: trunk, parent_anchor: [-0.19, -0.12, 0], q: 0.637, target: "(0.637 + 0.159 * (1 - cos(2 * pi * t)))"}}
        - {name: shin3, shapes: [{cylinder: [0.02, 0.01], rpy: [1.5707963267948966, 0, 0], position: [0, 0, -0.162]}], mass: 0.2, joint: {type: revolute, axis: y, ke: 298.0, kd: 4, effort_limit: 40, limits: [-2.6, 2.6], parent: thigh3, parent_anchor: [0, 0, -0.162], q: -1.274, target: "-2 * (0.637 + 0.159 * (1 - cos(2 * pi * t)))"}}
        - {name: floor, type: static, box: [3, 3, 0.1], position: [0, 0, -0.1]}
      metrics: {stray_mm: {kind: expression, body: trunk, value: "1000 * hypot(x - x0, y - y0)", reduce: max}, sink_mm: {kind: expression, body: shin0, value: "1000 * (0.02 - z + 0.162 * (1 - 2 * (qx^2 + qy^2)))", reduce: max}}
  - label: legged-5
    set: {substeps: 8, iterations: 32}
    limits: {stray_mm: {max: 25}, sink_mm: {max: 1}}
    scene:
      ground: false
      duration: 2
      material: {mu: 0.898, gap: 0.1}
      bodies:
        - {name: trunk, shapes: [{hull: [[0.193185, 0.018117, -0.04], [0.141421, 0.049497, -0.04], [0.051764, 0.067615, -0.04], [-0.051764, 0.067615, -0.04], [-0.141421, 0.049497, -0.04], [-0.193185, 0.018117, -0.04], [-0.193185, -0.018117, -0.04], [-0.141421, -0.049497, -0.04], [-0.051764, -0.067615, -0.04], [0.051764, -0.067615, -0.04], [0.141421, -0.049497, -0.04], [0.193185, -0.018117, -0.04], [0.173867, 0.016306, 0.04], [0.127279, 0.044548, 0.04], [0.046587, 0.060853, 0.04], [-0.046587, 0.060853, 0.04], [-0.127279, 0.044548, 0.04], [-0.173867, 0.016306, 0.04], [-0.173867, -0.016306, 0.04], [-0.127279, -0.044548, 0.04], [-0.046587, -0.060853, 0.04], [0.046587, -0.060853, 0.04], [0.127279, -0.044548, 0.04], [0.173867, -0.016306, 0.04]]}], mass: 6.74, position: [0.0, 0.0, 0.317619]}
        - {name: thigh0, shapes: [{hull: [[0.010607, 0.010607, -0.0609], [-0.010607, 0.010607, -0.0609], [-0.010607, -0.010607, -0.0609], [0.010607, -0.010607, -0.0609], [0.010607, 0.010607, 0.0609], [-0.010607, 0.010607, 0.0609], [-0.010607, -0.010607, 0.0609], [0.010607, -0.010607, 0.0609]], position: [0, 0, -0.1015]}], mass: 0.8, joint: {type: revolute, axis: y, ke: 234.0, kd: 4, effort_limit: 40, limits: [-2.6, 2.6], parent: trunk, parent_anchor: [0.19, 0.12, 0], q: 0.748, target: "(0.748 + 0.175 * (1 - cos(2 * pi * t)))"}}
        - {name: shin0, shapes: [{cylinder: [0.02, 0.01], rpy: [1.5707963267948966, 0, 0], position: [0, 0, -0.203]}], mass: 0.2, joint: {type: revolute, axis: y, ke: 234.0, kd: 4, effort_limit: 40, limits: [-2.6, 2.6], parent: thigh0, parent_anchor: [0, 0, -0.203], q: -1.496, target: "-2 * (0.748 + 0.175 * (1 - cos(2 * pi * t)))"}}
        - {name: thigh1, shapes: [{hull: [[0.010607, 0.010607, -0.0609], [-0.010607, 0.010607, -0.0609], [-0.010607, -0.010607, -0.0609], [0.010607, -0.010607, -0.0609], [0.010607, 0.010607, 0.0609], [-0.010607, 0.010607, 0.0609], [-0.010607, -0.010607, 0.0609], [0.010607, -0.010607, 0.0609]], position: [0, 0, -0.1015]}], mass: 0.8, joint: {type: revolute, axis: y, ke: 234.0, kd: 4, effort_limit: 40, limits: [-2.6, 2.6], parent: trunk, parent_anchor: [0.19, -0.12, 0], q: 0.748, target: "(0.748 + 0.175 * (1 - cos(2 * pi * t)))"}}
        - {name: shin1, shapes: [{cylinder: [0.02, 0.01], rpy: [1.5707963267948966, 0, 0], position: [0, 0, -0.203]}], mass: 0.2, joint: {type: revolute, axis: y, ke: 234.0, kd: 4, effort_limit: 40, limits: [-2.6, 2.6], parent: thigh1, parent_anchor: [0, 0, -0.203], q: -1.496, target: "-2 * (0.748 + 0.175 * (1 - cos(2 * pi * t)))"}}
        - {name: thigh2, shapes: [{hull: [[0.010607, 0.010607, -0.0609], [-0.010607, 0.010607, -0.0609], [-0.010607, -0.010607, -0.0609], [0.010607, -0.010607, -0.0609], [0.010607, 0.010607, 0.0609], [-0.010607, 0.010607, 0.0609], [-0.010607, -0.010607, 0.0609], [0.010607, -0.010607, 0.0609]], position: [0, 0, -0.1015]}], mass: 0.8, joint: {type: revolute, axis: y, ke: 234.0, kd: 4, effort_limit: 40, limits: [-2.6, 2.6], parent: trunk, parent_anchor: [-0.19, 0.12, 0], q: 0.748, target: "(0.748 + 0.175 * (1 - cos(2 * pi * t)))"}}
        - {name: shin2, shapes: [{cylinder: [0.02, 0.01], rpy: [1.5707963267948966, 0, 0], position: [0, 0, -0.203]}], mass: 0.2, joint: {type: revolute, axis: y, ke: 234.0, kd: 4, effort_limit: 40, limits: [-2.6, 2.6], parent: thigh2, parent_anchor: [0, 0, -0.203], q: -1.496, target: "-2 * (0.748 + 0.175 * (1 - cos(2 * pi * t)))"}}
        - {name: thigh3, shapes: [{hull: [[0.010607, 0.010607, -0.0609], [-0.010607, 0.010607, -0.0609], [-0.010607, -0.010607, -0.0609], [0.010607, -0.010607, -0.0609], [0.010607, 0.010607, 0.0609], [-0.010607, 0.010607, 0.0609], [-0.010607, -0.010607, 0.0609], [0.010607, -0.010607, 0.0609]], position: [0, 0, -0.1015]}], mass: 0.8, joint: {type: revolute, axis: y, ke: 234.0, kd: 4, effort_limit: 40, limits: [-2.6, 2.6], parent: trunk, parent_anchor: [-0.19, -0.12, 0], q: 0.748, target: "(0.748 + 0.175 * (1 - cos(2 * pi * t)))"}}
        - {name: shin3, shapes: [{cylinder: [0.02, 0.01], rpy: [1.5707963267948966, 0, 0], position: [0, 0, -0.203]}], mass: 0.2, joint: {type: revolute, axis: y, ke: 234.0, kd: 4, effort_limit: 40, limits: [-2.6, 2.6], parent: thigh3, parent_anchor: [0, 0, -0.203], q: -1.496, target: "-2 * (0.748 + 0.175 * (1 - cos(2 * pi * t)))"}}
        - {name: floor, type: static, box: [3, 3, 0.1], position: [0, 0, -0.1]}
      metrics: {stray_mm: {kind: expression, body: trunk, value: "1000 * hypot(x - x0, y - y0)", reduce: max}, sink_mm: {kind: expression, body: shin0, value: "1000 * (0.02 - z + 0.203 * (1 - 2 * (qx^2 + qy^2)))", reduce: max}}
  - label: legged-6
    set: {substeps: 8, iterations: 12}
    limits: {stray_mm: {max: 15}, sink_mm: {max: 0.5}}
    scene:
      ground: true
      duration: 2
      material: {mu: 0.738, gap: 0.1}
      bodies:
        - {name: trunk, shapes: [{hull: [[0.184776, 0.026788, -0.04], [0.076537, 0.064672, -0.04], [-0.076537, 0.064672, -0.04], [-0.184776, 0.026788, -0.04], [-0.184776, -0.026788, -0.04], [-0.076537, -0.064672, -0.04], [0.076537, -0.064672, -0.04], [0.184776, -0.026788, -0.04], [0.184776, 0.026788, 0.04], [0.076537, 0.064672, 0.04], [-0.076537, 0.064672, 0.04], [-0.184776, 0.026788, 0.04], [-0.184776, -0.026788, 0.04], [-0.076537, -0.064672, 0.04], [0.076537, -0.064672, 0.04], [0.184776, -0.026788, 0.04]]}], mass: 9.7, position: [0.0, 0.0, 0.327691]}
        - {name: thigh0, shapes: [{hull: [[0.014489, 0.003882, -0.0606], [0.010607, 0.010607, -0.0606], [0.003882, 0.014489, -0.0606], [-0.003882, 0.014489, -0.0606], [-0.010607, 0.010607, -0.0606], [-0.014489, 0.003882, -0.0606], [-0.014489, -0.003882, -0.0606], [-0.010607, -0.010607, -0.0606], [-0.003882, -0.014489, -0.0606], [0.003882, -0.014489, -0.0606], [0.010607, -0.010607, -0.0606], [0.014489, -0.003882, -0.0606], [0.014489, 0.003882, 0.0606], [0.010607, 0.010607, 0.0606], [0.003882, 0.014489, 0.0606], [-0.003882, 0.014489, 0.0606], [-0.010607, 0.010607, 0.0606], [-0.014489, 0.003882, 0.0606], [-0.014489, -0.003882, 0.0606], [-0.010607, -0.010607, 0.0606], [-0.003882, -0.014489, 0.0606], [0.003882, -0.014489, 0.0606], [0.010607, -0.010607, 0.0606], [0.014489, -0.003882, 0.0606]], position: [0, 0, -0.101]}], mass: 0.8, joint: {type: revolute, axis: y, ke: 392.0, kd: 4, effort_limit: 40, limits: [-2.6, 2.6], parent: trunk, parent_anchor: [0.19, 0.12, 0], q: 0.705, target: "(0.705 + 0.149 * (1 - cos(2 * pi * t)))"}}
        - {name: shin0, shapes: [{sphere: 0.02, position: [0, 0, -0.202]}], mass: 0.2, joint: {type: revolute, axis: y, ke: 392.0, kd: 4, effort_limit: 40, limits: [-2.6, 2.6], parent: thigh0, parent_anchor: [0, 0, -0.202], q: -1.41, target: "-2 * (0.705 + 0.149 * (1 - cos(2 * pi * t)))"}}
        - {name: thigh1, shapes: [{hull: [[0.014489, 0.003882, -0.0606], [0.010607, 0.010607, -0.0606], [0.003882, 0.014489, -0.0606], [-0.003882, 0.014489, -0.0606], [-0.010607, 0.010607, -0.0606], [-0.014489, 0.003882, -0.0606], [-0.014489, -0.003882, -0.0606], [-0.010607, -0.010607, -0.0606], [-0.003882, -0.014489, -0.0606], [0.003882, -0.014489, -0.0606], [0.010607, -0.010607, -0.0606], [0.014489, -0.003882, -0.0606], [0.014489, 0.003882, 0.0606], [0.010607, 0.010607, 0.0606], [0.003882, 0.014489, 0.0606], [-0.003882, 0.014489, 0.0606], [-0.010607, 0.010607, 0.0606], [-0.014489, 0.003882, 0.0606], [-0.014489, -0.003882, 0.0606], [-0.010607, -0.010607, 0.0606], [-0.003882, -0.014489, 0.0606], [0.003882, -0.014489, 0.0606], [0.010607, -0.010607, 0.0606], [0.014489, -0.003882, 0.0606]], position: [0, 0, -0.101]}], mass: 0.8, joint: {type: revolute, axis: y, ke: 392.0, kd: 4, effort_limit: 40, limits: [-2.6, 2.6], parent: trunk, parent_anchor: [0.19, -0.12, 0], q: 0.705, target: "(0.705 + 0.149 * (1 - cos(2 * pi * t)))"}}
        - {name: shin1, shapes: [{sphere: 0.02, position: [0, 0, -0.202]}], mass: 0.2, joint: {type: revolute, axis: y, ke: 392.0, kd: 4, effort_limit: 40, limits: [-2.6, 2.6], parent: thigh1, parent_anchor: [0, 0, -0.202], q: -1.41, target: "-2 * (0.705 + 0.149 * (1 - cos(2 * pi * t)))"}}
        - {name: thigh2, shapes: [{hull: [[0.014489, 0.003882, -0.0606], [0.010607, 0.010607, -0.0606], [0.003882, 0.014489, -0.0606], [-0.003882, 0.014489, -0.0606], [-0.010607, 0.010607, -0.0606], [-0.014489, 0.003882, -0.0606], [-0.014489, -0.003882, -0.0606], [-0.010607, -0.010607, -0.0606], [-0.003882, -0.014489, -0.0606], [0.003882, -0.014489, -0.0606], [0.010607, -0.010607, -0.0606], [0.014489, -0.003882, -0.0606], [0.014489, 0.003882, 0.0606], [0.010607, 0.010607, 0.0606], [0.003882, 0.014489, 0.0606], [-0.003882, 0.014489, 0.0606], [-0.010607, 0.010607, 0.0606], [-0.014489, 0.003882, 0.0606], [-0.014489, -0.003882, 0.0606], [-0.010607, -0.010607, 0.0606], [-0.003882, -0.014489, 0.0606], [0.003882, -0.014489, 0.0606], [0.010607, -0.010607, 0.0606], [0.014489, -0.003882, 0.0606]], position: [0, 0, -0.101]}], mass: 0.8, joint: {type: revolute, axis: y, ke: 392.0, kd: 4, effort_limit: 40, limits: [-2.6, 2.6], parent: trunk, parent_anchor: [-0.19, 0.12, 0], q: 0.705, target: "(0.705 + 0.149 * (1 - cos(2 * pi * t)))"}}
        - {name: shin2, shapes: [{sphere: 0.02, position: [0, 0, -0.202]}], mass: 0.2, joint: {type: revolute, axis: y, ke: 392.0, kd: 4, effort_limit: 40, limits: [-2.6, 2.6], parent: thigh2, parent_anchor: [0, 0, -0.202], q: -1.41, target: "-2 * (0.705 + 0.149 * (1 - cos(2 * pi * t)))"}}
        - {name: thigh3, shapes: [{hull: [[0.014489, 0.003882, -0.0606], [0.010607, 0.010607, -0.0606], [0.003882, 0.014489, -0.0606], [-0.003882, 0.014489, -0.0606], [-0.010607, 0.010607, -0.0606], [-0.014489, 0.003882, -0.0606], [-0.014489, -0.003882, -0.0606], [-0.010607, -0.010607, -0.0606], [-0.003882, -0.014489, -0.0606], [0.003882, -0.014489, -0.0606], [0.010607, -0.010607, -0.0606], [0.014489, -0.003882, -0.0606], [0.014489, 0.003882, 0.0606], [0.010607, 0.010607, 0.0606], [0.003882, 0.014489, 0.0606], [-0.003882, 0.014489, 0.0606], [-0.010607, 0.010607, 0.0606], [-0.014489, 0.003882, 0.0606], [-0.014489, -0.003882, 0.0606], [-0.010607, -0.010607, 0.0606], [-0.003882, -0.014489, 0.0606], [0.003882, -0.014489, 0.0606], [0.010607, -0.010607, 0.0606], [0.014489, -0.003882, 0.0606]], position: [0, 0, -0.101]}], mass: 0.8, joint: {type: revolute, axis: y, ke: 392.0, kd: 4, effort_limit: 40, limits: [-2.6, 2.6], parent: trunk, parent_anchor: [-0.19, -0.12, 0], q: 0.705, target: "(0.705 + 0.149 * (1 - cos(2 * pi * t)))"}}
        - {name: shin3, shapes: [{sphere: 0.02, position: [0, 0, -0.202]}], mass: 0.2, joint: {type: revolute, axis: y, ke: 392.0, kd: 4, effort_limit: 40, limits: [-2.6, 2.6], parent: thigh3, parent_anchor: [0, 0, -0.202], q: -1.41, target: "-2 * (0.705 + 0.149 * (1 - cos(2 * pi * t)))"}}
      metrics: {stray_mm: {kind: expression, body: trunk, value: "1000 * hypot(x - x0, y - y0)", reduce: max}, sink_mm: {kind: expression, body: shin0, value: "1000 * (0.02 - z + 0.202 * (1 - 2 * (qx^2 + qy^2)))", reduce: max}}
  - label: legged-7
    set: {substeps: 4, iterations: 12}
    limits: {stray_mm: {max: 150}, sink_mm: {max: 1}}
    scene:
      ground: true
      duration: 2
      material: {mu: 0.873, gap: 0.01}
      bodies:
        - {name: trunk, shapes: [{hull: [[0.141421, 0.049497, -0.04], [-0.141421, 0.049497, -0.04], [-0.141421, -0.049497, -0.04], [0.141421, -0.049497, -0.04], [0.127279, 0.044548, 0.04], [-0.127279, 0.044548, 0.04], [-0.127279, -0.044548, 0.04], [0.127279, -0.044548, 0.04]]}], mass: 7.2, position: [0.0, 0.0, 0.302169]}
        - {name: thigh0, shapes: [{cylinder: [0.015, 0.0579], position: [0, 0, -0.0965]}], mass: 0.8, joint: {type: revolute, axis: y, ke: 266.0, kd: 4, effort_limit: 40, limits: [-2.6, 2.6], parent: trunk, parent_anchor: [0.19, 0.12, 0], q: 0.751, target: "(0.751 + 0.133 * max(1 * sin(4 * pi * t), 0)^2)"}}
        - {name: shin0, shapes: [{cylinder: [0.02, 0.01], rpy: [1.5707963267948966, 0, 0], position: [0, 0, -0.193]}], mass: 0.2, joint: {type: revolute, axis: y, ke: 266.0, kd: 4, effort_limit: 40, limits: [-2.6, 2.6], parent: thigh0, parent_anchor: [0, 0, -0.193], q: -1.502, target: "-2 * (0.751 + 0.133 * max(1 * sin(4 * pi * t), 0)^2)"}}
        - {name: thigh1, shapes: [{cylinder: [0.015, 0.0579], position: [0, 0, -0.0965]}], mass: 0.8, joint: {type: revolute, axis: y, ke: 266.0, kd: 4, effort_limit: 40, limits: [-2.6, 2.6], parent: trunk, parent_anchor: [0.19, -0.12, 0], q: 0.751, target: "(0.751 + 0.133 * max(-1 * sin(4 * pi * t), 0)^2)"}}
        - {name: shin1, shapes: [{cylinder: [0.02, 0.01], rpy: [1.5707963267948966, 0, 0], position: [0, 0, -0.193]}], mass: 0.2, joint: {type: revolute, axis: y, ke: 266.0, kd: 4, effort_limit: 40, limits: [-2.6, 2.6], parent: thigh1, parent_anchor: [0, 0, -0.193], q: -1.502, target: "-2 * (0.751 + 0.133 * max(-1 * sin(4 * pi * t), 0)^2)"}}
        - {name: thigh2, shapes: [{cylinder: [0.015, 0.0579], position: [0, 0, -0.0965]}], mass: 0.8, joint: {type: revolute, axis: y, ke: 266.0, kd: 4, effort_limit: 40, limits: [-2.6, 2.6], parent: trunk, parent_anchor: [-0.19, 0.12, 0], q: 0.751, target: "(0.751 + 0.133 * max(-1 * sin(4 * pi * t), 0)^2)"}}
        - {name: shin2, shapes: [{cylinder: [0.02, 0.01], rpy: [1.5707963267948966, 0, 0], position: [0, 0, -0.193]}], mass: 0.2, joint: {type: revolute, axis: y, ke: 266.0, kd: 4, effort_limit: 40, limits: [-2.6, 2.6], parent: thigh2, parent_anchor: [0, 0, -0.193], q: -1.502, target: "-2 * (0.751 + 0.133 * max(-1 * sin(4 * pi * t), 0)^2)"}}
        - {name: thigh3, shapes: [{cylinder: [0.015, 0.0579], position: [0, 0, -0.0965]}], mass: 0.8, joint: {type: revolute, axis: y, ke: 266.0, kd: 4, effort_limit: 40, limits: [-2.6, 2.6], parent: trunk, parent_anchor: [-0.19, -0.12, 0], q: 0.751, target: "(0.751 + 0.133 * max(1 * sin(4 * pi * t), 0)^2)"}}
        - {name: shin3, shapes: [{cylinder: [0.02, 0.01], rpy: [1.5707963267948966, 0, 0], position: [0, 0, -0.193]}], mass: 0.2, joint: {type: revolute, axis: y, ke: 266.0, kd: 4, effort_limit: 40, limits: [-2.6, 2.6], parent: thigh3, parent_anchor: [0, 0, -0.193], q: -1.502, target: "-2 * (0.751 + 0.133 * max(1 * sin(4 * pi * t), 0)^2)"}}
      metrics: {stray_mm: {kind: expression, body: trunk, value: "1000 * hypot(x - x0, y - y0)", reduce: max}, sink_mm: {kind: expression, body: shin0, value: "1000 * (0.02 - z + 0.193 * (1 - 2 * (qx^2 + qy^2)))", reduce: max}}
  - label: legged-8
    set: {substeps: 2, iterations: 12}
    limits: {stray_mm: {max: 25}, sink_mm: {max: 0.2}}
    scene:
      ground: true
      duration: 2
      material: {mu: 0.677, gap: 0.01}
      bodies:
        - {name: trunk, shapes: [{hull: [[0.184776, 0.026788, -0.04], [0.076537, 0.064672, -0.04], [-0.076537, 0.064672, -0.04], [-0.184776, 0.026788, -0.04], [-0.184776, -0.026788, -0.04], [-0.076537, -0.064672, -0.04], [0.076537, -0.064672, -0.04], [0.184776, -0.026788, -0.04], [0.184776, 0.026788, 0.04], [0.076537, 0.064672, 0.04], [-0.076537, 0.064672, 0.04], [-0.184776, 0.026788, 0.04], [-0.184776, -0.026788, 0.04], [-0.076537, -0.064672, 0.04], [0.076537, -0.064672, 0.04], [0.184776, -0.026788, 0.04]]}], mass: 6.07, position: [0.0, 0.0, 0.284372]}
        - {name: thigh0, shapes: [{hull: [[0.010607, 0.010607, -0.0537], [-0.010607, 0.010607, -0.0537], [-0.010607, -0.010607, -0.0537], [0.010607, -0.010607, -0.0537], [0.009546, 0.009546, 0.0537], [-0.009546, 0.009546, 0.0537], [-0.009546, -0.009546, 0.0537], [0.009546, -0.009546, 0.0537]], position: [0, 0, -0.0895]}], mass: 0.8, joint: {type: revolute, axis: y, ke: 216.0, kd: 4, effort_limit: 40, limits: [-2.6, 2.6], parent: trunk, parent_anchor: [0.19, 0.12, 0], q: 0.74, target: "(0.74 + 0.173 * (1 - cos(2 * pi * t)))"}}
        - {name: shin0, shapes: [{cylinder: [0.02, 0.01], rpy: [1.5707963267948966, 0, 0], position: [0, 0, -0.179]}], mass: 0.2, joint: {type: revolute, axis: y, ke: 216.0, kd: 4, effort_limit: 40, limits: [-2.6, 2.6], parent: thigh0, parent_anchor: [0, 0, -0.179], q: -1.48, target: "-2 * (0.74 + 0.173 * (1 - cos(2 * pi * t)))"}}
        - {name: thigh1, shapes: [{hull: [[0.010607, 0.010607, -0.0537], [-0.010607, 0.010607, -0.0537], [-0.010607, -0.010607, -0.0537], [0.010607, -0.010607, -0.0537], [0.009546, 0.009546, 0.0537], [-0.009546, 0.009546, 0.0537], [-0.009546, -0.009546, 0.0537], [0.009546, -0.009546, 0.0537]], position: [0, 0, -0.0895]}], mass: 0.8, joint: {type: revolute, axis: y, ke: 216.0, kd: 4, effort_limit: 40, limits: [-2.6, 2.6], parent: trunk, parent_anchor: [0.19, -0.12, 0], q: 0.74, target: "(0.74 + 0.173 * (1 - cos(2 * pi * t)))"}}
        - {name: shin1, shapes: [{cylinder: [0.02, 0.01], rpy: [1.5707963267948966, 0, 0], position: [0, 0, -0.179]}], mass: 0.2, joint: {type: revolute, axis: y, ke: 216.0, kd: 4, effort_limit: 40, limits: [-2.6, 2.6], parent: thigh1, parent_anchor: [0, 0, -0.179], q: -1.48, target: "-2 * (0.74 + 0.173 * (1 - cos(2 * pi * t)))"}}
        - {name: thigh2, shapes: [{hull: [[0.010607, 0.010607, -0.0537], [-0.010607, 0.010607, -0.0537], [-0.010607, -0.010607, -0.0537], [0.010607, -0.010607, -0.0537], [0.009546, 0.009546, 0.0537], [-0.009546, 0.009546, 0.0537], [-0.009546, -0.009546, 0.0537], [0.009546, -0.009546, 0.0537]], position: [0, 0, -0.0895]}], mass: 0.8, joint: {type: revolute, axis: y, ke: 216.0, kd: 4, effort_limit: 40, limits: [-2.6, 2.6], parent: trunk, parent_anchor: [-0.19, 0.12, 0], q: 0.74, target: "(0.74 + 0.173 * (1 - cos(2 * pi * t)))"}}
        - {name: shin2, shapes: [{cylinder: [0.02, 0.01], rpy: [1.5707963267948966, 0, 0], position: [0, 0, -0.179]}], mass: 0.2, joint: {type: revolute, axis: y, ke: 216.0, kd: 4, effort_limit: 40, limits: [-2.6, 2.6], parent: thigh2, parent_anchor: [0, 0, -0.179], q: -1.48, target: "-2 * (0.74 + 0.173 * (1 - cos(2 * pi * t)))"}}
        - {name: thigh3, shapes: [{hull: [[0.010607, 0.010607, -0.0537], [-0.010607, 0.010607, -0.0537], [-0.010607, -0.010607, -0.0537], [0.010607, -0.010607, -0.0537], [0.009546, 0.009546, 0.0537], [-0.009546, 0.009546, 0.0537], [-0.009546, -0.009546, 0.0537], [0.009546, -0.009546, 0.0537]], position: [0, 0, -0.0895]}], mass: 0.8, joint: {type: revolute, axis: y, ke: 216.0, kd: 4, effort_limit: 40, limits: [-2.6, 2.6], parent: trunk, parent_anchor: [-0.19, -0.12, 0], q: 0.74, target: "(0.74 + 0.173 * (1 - cos(2 * pi * t)))"}}
        - {name: shin3, shapes: [{cylinder: [0.02, 0.01], rpy: [1.5707963267948966, 0, 0], position: [0, 0, -0.179]}], mass: 0.2, joint: {type: revolute, axis: y, ke: 216.0, kd: 4, effort_limit: 40, limits: [-2.6, 2.6], parent: thigh3, parent_anchor: [0, 0, -0.179], q: -1.48, target: "-2 * (0.74 + 0.173 * (1 - cos(2 * pi * t)))"}}
      metrics: {stray_mm: {kind: expression, body: trunk, value: "1000 * hypot(x - x0, y - y0)", reduce: max}, sink_mm: {kind: expression, body: shin0, value: "1000 * (0.02 - z + 0.179 * (1 - 2 * (qx^2 + qy^2)))", reduce: max}}
  - label: seam-1
    set: {substeps: 4, iterations: 32}
    limits: {hop_mm: {max: 1}}
    scene:
      ground: false
      duration: 0.6
      material: {mu: 0, gap: 0.01}
      bodies:
        - {name: floor, type: static, repeat: {i: 2}, position: ["3 * i - 1.1", 0, -0.1], box: [1.5, 1.5, 0.1]}
        - {name: puck, position: [0, 0, 0.115], velocity: [2.91, 0, 0], sphere: 0.115}
      metrics: {hop_mm: {kind: expression, body: puck, value: "1000 * abs(z - z0)", reduce: max}}
  - label: seam-2
    set: {substeps: 8, iterations: 4}
    limits: {hop_mm: {max: 1}}
    scene:
      ground: false
      duration: 0.6
      material: {mu: 0, gap: 0.01}
      bodies:
        - {name: floor, type: static, repeat: {i: 2}, position: ["3 * i - 1.1", 0, -0.1], box: [1.5, 1.5, 0.1]}
        - {name: puck, position: [0, 0, 0.058], velocity: [2.63, 0, 0], sphere: 0.058}
      metrics: {hop_mm: {kind: expression, body: puck, value: "1000 * abs(z - z0)", reduce: max}}
  - label: seam-3
    set: {substeps: 8, iterations: 4}
    limits: {hop_mm: {max: 1}}
    scene:
      ground: false
      duration: 0.6
      material: {mu: 0, gap: 0.01}
      bodies:
        - {name: floor, type: static, mesh: {vertices: [[-2, -2.5, 0], [-2, 2, 0], [0.4, -2.5, 0], [0.4, 2, 0], [3, -2.5, 0], [3, 2, 0]], triangles: [[0, 2, 3], [0, 3, 1], [2, 4, 5], [2, 5, 3]]}}
        - {name: puck, position: [0, 0, 0.122], velocity: [3.67, 0, 0], hull: [[0.086267, 0.086267, -0.122], [-0.086267, 0.086267, -0.122], [-0.086267, -0.086267, -0.122], [0.086267, -0.086267, -0.122], [0.07764, 0.07764, 0.122], [-0.07764, 0.07764, 0.122], [-0.07764, -0.07764, 0.122], [0.07764, -0.07764, 0.122]]}
      metrics: {hop_mm: {kind: expression, body: puck, value: "1000 * abs(z - z0)", reduce: max}}
  - label: seam-4
    set: {substeps: 4, iterations: 4}
    limits: {hop_mm: {max: 1}}
    scene:
      ground: false
      duration: 0.6
      material: {mu: 0, gap: 0}
      bodies:
        - {name: floor, type: static, repeat: {i: 2}, position: ["3 * i - 1.1", 0, -0.1], box: [1.5, 1.5, 0.1]}
        - {name: puck, position: [0, 0, 0.103], velocity: [3.87, 0, 0], box: [0.103, 0.103, 0.103]}
      metrics: {hop_mm: {kind: expression, body: puck, value: "1000 * abs(z - z0)", reduce: max}}
  - label: seam-5
    set: {substeps: 2, iterations: 4}
    limits: {hop_mm: {max: 1}}
    scene:
      ground: false
      duration: 0.6
      material: {mu: 0, gap: 0.1}
      bodies:
        - {name: floor, type: static, mesh: {vertices: [[-2, -2.5, 0], [-2, 2, 0], [0.4, -2.5, 0], [0.4, 2, 0], [3, -2.5, 0], [3, 2, 0]], triangles: [[0, 2, 3], [0, 3, 1], [2, 4, 5], [2, 5, 3]]}}
        - {name: puck, position: [0, 0, 0.141], velocity: [2.29, 0, 0], hull: [[0.136196, 0.036493, -0.141], [0.099702, 0.099702, -0.141], [0.036493, 0.136196, -0.141], [-0.036493, 0.136196, -0.141], [-0.099702, 0.099702, -0.141], [-0.136196, 0.036493, -0.141], [-0.136196, -0.036493, -0.141], [-0.099702, -0.099702, -0.141], [-0.036493, -0.136196, -0.141], [0.036493, -0.136196, -0.141], [0.099702, -0.099702, -0.141], [0.136196, -0.036493, -0.141], [0.136196, 0.036493, 0.141], [0.099702, 0.099702, 0.141], [0.036493, 0.136196, 0.141], [-0.036493, 0.136196, 0.141], [-0.099702, 0.099702, 0.141], [-0.136196, 0.036493, 0.141], [-0.136196, -0.036493, 0.141], [-0.099702, -0.099702, 0.141], [-0.036493, -0.136196, 0.141], [0.036493, -0.136196, 0.141], [0.099702, -0.099702, 0.141], [0.136196, -0.036493, 0.141]]}
      metrics: {hop_mm: {kind: expression, body: puck, value: "1000 * abs(z - z0)", reduce: max}}
  - label: seam-6
    set: {substeps: 4, iterations: 12}
    limits: {hop_mm: {max: 1}}
    scene:
      ground: false
      duration: 0.6
      material: {mu: 0, gap: 0.1}
      bodies:
        - {name: floor, type: static, mesh: {vertices: [[-2, -2.5, 0], [-2, 2, 0], [0.4, -2.5, 0], [0.4, 2, 0], [3, -2.5, 0], [3, 2, 0]], triangles: [[0, 2, 3], [0, 3, 1], [2, 4, 5], [2, 5, 3]]}}
        - {name: puck, position: [0, 0, 0.0814], velocity: [3.79, 0, 0], sphere: 0.0814}
      metrics: {hop_mm: {kind: expression, body: puck, value: "1000 * abs(z - z0)", reduce: max}}
  - label: seam-7
    set: {substeps: 8, iterations: 32}
    limits: {hop_mm: {max: 1}}
    scene:
      ground: false
      duration: 0.6
      material: {mu: 0, gap: 0.01}
      bodies:
        - {name: floor, type: static, repeat: {i: 2}, position: ["3 * i - 1.1", 0, -0.1], box: [1.5, 1.5, 0.1]}
        - {name: puck, position: [0, 0, 0.101], velocity: [3.01, 0, 0], cylinder: [0.101, 0.101]}
      metrics: {hop_mm: {kind: expression, body: puck, value: "1000 * abs(z - z0)", reduce: max}}
  - label: seam-8
    set: {substeps: 4, iterations: 12}
    limits: {hop_mm: {max: 1}}
    scene:
      ground: false
      duration: 0.6
      material: {mu: 0, gap: 0.01}
      bodies:
        - {name: floor, type: static, repeat: {i: 2}, position: ["3 * i - 1.1", 0, -0.1], box: [1.5, 1.5, 0.1]}
        - {name: puck, position: [0, 0, 0.0641], velocity: [3.32, 0, 0], box: [0.0641, 0.0641, 0.0641]}
      metrics: {hop_mm: {kind: expression, body: puck, value: "1000 * abs(z - z0)", reduce: max}}
