# A house of seven cards, held up by friction alone. The error is the farthest that any moves.
params:
  lean: 20 * deg
  half: 0.05    # Of a card's length,
  thin: 0.001   # and of its thickness.
  rise: half * cos(lean) + thin * sin(lean)
  spread: half * sin(lean) + thin * cos(lean)
duration: 3
material: {mu: 0.7, gap: 0.005, density: 700}
ground: true
bodies:
  - {name: lower, repeat: {i: 2, side: 2}, box: [thin, 0.035, half], rpy: [0, (1 - 2 * side) * lean, 0],
     position: [0.08 * i - 0.04 + (2 * side - 1) * spread, 0, rise]}
  - {name: floor, box: [half, 0.035, thin], position: [0, 0, 2 * rise + thin]}
  - {name: upper, repeat: {side: 2}, box: [thin, 0.035, half], rpy: [0, (1 - 2 * side) * lean, 0],
     position: [(2 * side - 1) * spread, 0, 3 * rise + 2 * thin]}
metrics:
  error_mm: {kind: slip, reduce: max}
