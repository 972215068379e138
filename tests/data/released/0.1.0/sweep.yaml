format: 1
scene: scene.yaml
grid: {iterations: [2, 6]}
limits: {sag_mm: {max: 1}}
cost: {worlds: [1], rounds: 3}
search: {iterations: [2, 6]}
