# A free nut is turned down a bolt by a steady torque. Only the thread, whose pitch is 4 mm, holds it.
params: {pitch: 4 * mm}
duration: 2
material: {mu: 0.15, density: 7800}
bodies:
  - {name: bolt, type: static, mesh: bolt.obj}
  - {name: nut, mesh: nut.obj, position: [0, 0, 6 * pitch - 0.1 * mm], torque: [0, 0, -0.01], angular_damping: 20}
metrics:
  advance_mm: {kind: expression, body: nut, value: 1000 * (z0 - z), unit: mm}
  # The nut's advance, less a pitch for each turn. Whole pitches drop out, since the quaternion counts no turns.
  lead_error_mm:
    kind: expression
    body: nut
    value: 1000 * pitch / pi * asin(abs(sin(pi * (z - z0) / pitch - atan2(qz, qw))))
    unit: mm
    reduce: max
  penetration_mm: {kind: penetration}
