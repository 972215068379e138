# Joints never separate, the slider stops on the ground, and the fixed link stays still.
scene:
  duration: 5
  ground: true
  bodies:
    - name: hinge
      shapes: &bob [{capsule: [0.02, 0.13], position: [0, 0, -0.15]}, {box: [0.05, 0.05, 0.05], position: [0, 0, -0.3]}]
      joint: {type: revolute, axis: y, parent_anchor: [-1.2, 0, 0.6], q: 1}
    - {name: slider, shapes: *bob, joint: {type: prismatic, axis: [sin(0.5), 0, -cos(0.5)], parent_anchor: [-0.6, 0, 0.6]}}
    - name: ball
      shapes: *bob
      joint: {type: ball, parent_anchor: [0, 0, 0.6], q: [sin(0.45) / sqrt(2), sin(0.45) / sqrt(2), 0, cos(0.45)]}
    - name: bungee
      shapes: *bob
      joint:
        type: d6
        parent_anchor: [0.6, 0, 0.6]
        axes: [{type: prismatic, axis: z, stiffness: 200, damping: 2}, {type: revolute, axis: x, q: 0.6}, {type: revolute, axis: y, q: 0.3}]
    - {name: weld, shapes: *bob, joint: {type: fixed, parent_anchor: [1.2, 0, 0.6]}}
  metrics:
    gap_mm: {kind: joint_gap}
    bend_rad: {kind: joint_bend}
    slider_m: {kind: expression, body: slider, value: z - 0.3}
    weld_mm: {kind: slip, body: weld, reduce: max}
    hinge_rad: {kind: joint_position, joint: hinge, reduce: min}
    ball_rad: {kind: expression, body: ball, value: acos(1 - 2 * (qx^2 + qy^2)), reduce: max, from: 3}
set: {control_hz: 30, sample_hz: 30}
limits:
  gap_mm: {max: 1e-3}
  bend_rad: {max: 1e-6}
  slider_m: {min: 0.0499, max: 0.0501}
  weld_mm: {max: 1e-3}
  hinge_rad: {min: -1.001, max: -0.995}
  ball_rad: {min: 0.89, max: 0.91}
