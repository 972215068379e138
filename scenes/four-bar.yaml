# A motor turns the crank of a four-bar linkage. The tree ends at the rocker, and a loop pins that down.
params:
  crank_angle: 60 * deg
  bx: 0.12 * cos(crank_angle)  # Where the crank meets the coupler.
  bz: 0.6 + 0.12 * sin(crank_angle)
  cx: 0.436489                 # Where the coupler meets the rocker.
  cz: 0.890085
duration: 4
material: {density: 600}
bodies:
  - {name: base, joint: {type: fixed}}
  - name: crank
    box: [0.06, 0.012, 0.012]
    rpy: [0, -crank_angle, 0]
    joint: {type: revolute, axis: y, parent: base, parent_anchor: [0, 0, 0.6], child_anchor: [-0.06, 0, 0],
            kd: 200, target_velocity: 15}
  - name: coupler
    box: [0.21, 0.009, 0.009]
    rpy: [0, "-atan2(cz - bz, cx - bx)", 0]
    joint: {type: revolute, axis: y, parent: crank, parent_anchor: [0.06, 0, 0], child_anchor: [-0.21, 0, 0]}
  - name: rocker
    shapes:
      - {box: [0.15, 0.012, 0.012]}
      - {sphere: 0.04, density: 6000, position: [0.15, 0, 0], collide: false}
    rpy: [0, "-atan2(cz - 0.6, cx - 0.36)", 0]
    joint: {type: revolute, axis: y, parent: coupler, parent_anchor: [0.21, 0, 0], child_anchor: [0.15, 0, 0]}
loops:
  - {name: pivot, type: revolute, axis: y, body: rocker, child_anchor: [-0.15, 0, 0], parent: base}
metrics:
  gap_mm: {kind: loop_gap}
