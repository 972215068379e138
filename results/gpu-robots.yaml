# The cost of robots on a GPU; scripts/gpu-check runs it.
variants:
  - {label: Quadruped, scene: ../scenes/quadruped.yaml}
  - {label: Humanoid, scene: humanoid.yaml}
  - {label: Humanoid on mujoco_lanes, scene: humanoid.yaml, set: {solver: mujoco_lanes, integrator: implicitfast}}
set: {duration: 1}
cost: {worlds: [1, 4096]}
