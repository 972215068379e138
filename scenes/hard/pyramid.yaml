# 21 cubes in six rows. The error is the farthest that any moves.
duration: 3
material: {mu: 0.6, gap: 0.01}
ground: true
bodies:
  - name: box
    repeat: {n: 21}
    box: [0.05, 0.05, 0.05]
    # Counted from the top, cube n is in row r = ⌊(√(8n + 1) - 1)/2⌋, which starts at r(r + 1)/2.
    position: [0.105 * (n - floor((sqrt(8 * n + 1) - 1) / 2) * (floor((sqrt(8 * n + 1) - 1) / 2) + 2) / 2), 0,
               0.55 - 0.1 * floor((sqrt(8 * n + 1) - 1) / 2)]
metrics:
  error_mm: {kind: slip, reduce: max}
