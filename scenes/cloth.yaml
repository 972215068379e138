# A level sheet, pinned along one edge, swings down until it hangs. It needs a Newton solver.
duration: 1
cloth: {size: [0.4, 0.4], resolution: 8, position: [0, 0, 1], pinned: left}
metrics:
  sag_mm: {kind: cloth_sag, reduce: max}
