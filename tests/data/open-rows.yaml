# Open contacts that a team of GPU threads would wrongly leave out of its sweeps, but for its checks.
gate: none
set: {duration: 0.2}
variants:
  # Within one step, the overlap throws each ball across a gap that looked safe.
  - label: thrown
    scene:
      ground: true
      bodies:
        - {name: ball, repeat: {i: 2}, sphere: 0.05, position: [0, 0, 0.02 + 0.105 * i]}
        - {name: lid, box: [0.1, 0.1, 0.01], position: [0, 0, 0.195]}
    set: {baumgarte: 0.9}
    grid: {"nesterov_momentum, velocity_iterations": [[false, 0], [true, 0], [false, 3]]}
  - label: backwards
    scene: {ground: true, bodies: [{box: [0.05, 0.05, 0.05], position: [0, 0, 0.09]}]}
    set: {relaxation: -0.01}
  # Its raised end has an anchor, which grips with the load of the other.
  - label: plank
    scene:
      ground: true
      bodies: [{name: plank, box: [1, 0.1, 0.02], position: [0, 0, 0.024], rpy: [0, 0.004, 0], velocity: [0, 0.02, 0]}]
