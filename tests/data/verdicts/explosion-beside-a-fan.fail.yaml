# The tower gains hundreds of joules. The kinematic fan that turns slowly above it cannot explain them.
scene:
  ground: true
  bodies:
    - {name: box, repeat: {i: 4}, box: [0.05, 0.05, 0.05], position: [0, 0, 0.05 + 0.1 * i]}
    - {name: fan, type: kinematic, box: [0.3, 0.01, 0.01], position: [0, 0, 0.7], angular_velocity: [0, 0, 0.01]}
  metrics: {gain_J: {kind: energy_gain}}
set: {relaxation: 2.5}
