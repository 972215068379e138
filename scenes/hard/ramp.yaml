# A box on a ramp, loaded to a share of its friction limit. Below 1 it should stay; above, it should
# slide with the acceleration g·(sin θ - μ·cos θ). The error is how far it ends from there.
params:
  load: 0.98
  tilt: atan(0.5 * load)
  way: "max(9.81 * (sin(tilt) - 0.5 * cos(tilt)), 0) * 2^2 / 2"
duration: 2
material: {mu: 0.5}
bodies:
  - {type: static, box: [2, 0.3, 0.05], rpy: [0, tilt, 0]}
  - {name: box, box: [0.08, 0.06, 0.03], rpy: [0, tilt, 0], position: [0.08 * sin(tilt), 0, 0.08 * cos(tilt)]}
metrics:
  error_mm: {kind: expression, value: "1000 * abs(hypot(x - x0, z - z0) - way)", unit: mm}
