# Two coupled fingers pinch a mug's wall, one from inside. They lift the mug and shake it.
duration: 3
material: {mu: 0.8}
ground: true
bodies:
  - name: hand
    box: [0.03, 0.02, 0.01]
    joint:
      type: prismatic
      axis: z
      parent_anchor: [-0.038, 0, 0.14]
      ke: 4000
      kd: 200
      armature: 0.5
      target: "clamp(0.15 * (t - 0.5), 0, 0.15) + (t > 1.5 && t < 2.5 ? 0.01 * sin(6 * pi * (t - 1.5)) : 0)"
  - name: outer
    <<: &finger {box: [0.003, 0.008, 0.03], mass: 0.05}
    joint: {type: prismatic, axis: x, parent: hand, parent_anchor: [-0.012, 0, -0.05], limits: [0, 0.01],
            armature: 0.05, damping: 100, force: "min(200 * t, 40)"}
  - name: inner
    <<: *finger
    joint: {type: prismatic, axis: x, parent: hand, parent_anchor: [0.013, 0, -0.05], limits: [-0.01, 0],
            armature: 0.05, mimic: {joint: outer, ratio: -1}}
  - {name: mug, mesh: mug.obj, mass: 0.3}
metrics:
  slip_mm: {kind: grasp_slip, body: mug, relative_to: hand, from: 0.5}
  lift_mm: {kind: hop, body: mug, reduce: final}
  penetration_mm: {kind: penetration}
