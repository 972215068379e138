# Published: 20.5 rad/s and 0.67 m/s are left at 4 s. With condim 6 they stop by 0.67 and 2.0 s, and
# with three times the friction by 0.23 and 0.7 s. Summed over the frames, these metrics are those times.
scene:
  duration: 4
  material: {density: 800, mu: 0.6, mu_torsional: 0.01, mu_rolling: 0.004}
  ground: true
  bodies:
    - {name: spinner, sphere: 0.08, position: [0, 0, 0.08], angular_velocity: [0, 0, 25]}
    - {name: roller, sphere: 0.08, position: [-0.6, 0.35, 0.08], velocity: [1, 0, 0]}
  metrics:
    spin: {kind: expression, body: spinner, value: wz}
    roll: {kind: residual_speed, body: roller}
    spin_s: {kind: expression, body: spinner, value: 121 / 30 * (spin > 0.01), reduce: mean}
    roll_s: {kind: expression, body: roller, value: 121 / 30 * (roll > 0.001), reduce: mean}
set: {control_hz: 30, sample_hz: 30}
variants:
  - limits: {spin: {min: 20.46, max: 20.48}, roll: {min: 0.665, max: 0.675}}
  - set: {material.condim: 6}
    limits: &stopped {spin_s: {min: 0.66, max: 0.67}, roll_s: {min: 1.96, max: 2.04}}
  - {set: {free_rigid_torsional_friction: 0.01, free_rigid_rolling_friction: 0.004}, limits: *stopped}
  - set: {free_rigid_torsional_friction: 0.03, free_rigid_rolling_friction: 0.012}
    limits: {spin_s: {min: 0.23, max: 0.24}, roll_s: {min: 0.66, max: 0.71}}
  - set: {material.condim: 4}
    limits: {spin_s: {min: 0.66, max: 0.67}, roll: {min: 0.665, max: 0.675}}
  - {set: {material.condim: 6, solver: soft_step}, limits: *stopped}
