# Does the trot hold with other masses, floors, delays and pushes? It needs a Python with numpy.
scene: ../scenes/trot.yaml
set: {fps: 50, substeps: 5, worlds: 16}
randomize:
  material.mu: {uniform: [0.5, 1.25]}
  bodies.trunk.mass: {scale: [0.8, 1.3]}
  joints.*.delay: {uniform: [0, 0.01], each: false}
  params.push: {uniform: [-40, 40]}
limits:
  travel_m: {min: 1, max: 1.6}
  tilt_deg: {max: 15}
