# Two coupled fingers close on a box, lift it and shake it.
params: {mu: 0.6}
duration: 7
ground: {mu: 0.8}
bodies:
  - name: hand
    box: [0.16, 0.03, 0.02]
    density: 500
    joint:
      type: prismatic
      axis: z
      parent_anchor: [0, 0, 0.45]
      ke: 4000
      kd: 200
      armature: 0.5
      target: "clamp(0.25 * (t - 1), 0, 0.25) + (t > 2.5 && t < 5.5 ? 0.03 * sin(6 * pi * (t - 2.5)) : 0)"
  - name: left
    <<: &finger {box: [0.01, 0.03, 0.12], density: 800, mu: mu}
    joint: {type: prismatic, axis: x, parent: hand, parent_anchor: [-0.12, 0, -0.3], limits: [0, 0.12],
            armature: 0.05, force: "t > 0.3 ? 40 : -5"}
  - name: right
    <<: *finger
    joint: {type: prismatic, axis: x, parent: hand, parent_anchor: [0.12, 0, -0.3], limits: [-0.12, 0],
            armature: 0.05, mimic: {joint: left, ratio: -1}}
  - {name: object, box: [0.05, 0.05, 0.06], position: [0, 0, 0.0601], density: 600, mu: mu}
metrics:
  slip_mm: {kind: grasp_slip, body: object, relative_to: hand, from: 1.5}
  slip_rate: {kind: grasp_slip_rate, body: object, relative_to: hand, from: 6}
  lift_mm: {kind: hop, body: object, reduce: final}
