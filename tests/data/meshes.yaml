# Every kind of pair that has a mesh, and a compound, tumbling into a bowl.
params: {size: 0.012}
duration: 0.25
ground: true
bodies:
  - {name: bowl, mesh: {file: ../../scenes/manipulation/bowl.obj, scale: 1.5}}
  - {name: mug, mesh: {file: ../../scenes/manipulation/mug.obj, scale: 0.3}, position: [0, 0, 0.012], rpy: [0.3, 0, 0]}
  - {name: parts, mesh: {file: ../../scenes/manipulation/mug.obj, scale: 0.3, collide_as: parts}, position: [0.01, 0, 0.048]}
  - {name: field, mesh: {file: ../../scenes/manipulation/socket.obj, scale: 0.4, collide_as: sdf, sdf_resolution: 24},
     position: [-0.03, 0, 0.02]}
  - name: sheet
    mesh: {vertices: [[0, 0, 0], [0.03, 0, 0], [0, 0.03, 0], [0.03, 0.03, 0.01]], triangles: [[0, 1, 2], [1, 3, 2]]}
    position: [-0.04, -0.01, 0.045]
    mass: 0.005
  - {name: brick, box: [size, size, size / 2], position: [0, 0.045, 0.035], velocity: [0.3, 0, 0]}
  - {name: roller, cylinder: [size / 2, size], position: [0, -0.045, 0.04], rpy: [0, 1, 0]}
  - name: comb
    position: [0.3, 0, 0.004]
    rpy: [0.02, 0, 0]
    shapes: [&a {box: [0.02, 0.002, 0.002]}, &b {box: [0.02, 0.002, 0.002], position: [0, 0.01, 0]},
             &c {box: [0.002, 0.02, 0.002], position: [0.01, 0, 0]}, *a, *b, *c, *a, *b, *c, *a, *b, *c, *a, *b, *c, *a, *b]
  - {name: ball, sphere: size / 2, position: [0.012, 0, 0.09]}
