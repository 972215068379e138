# Steel tutorial 59. A shorter step cuts the chain's gain in energy; more iterations do nothing.
scene: ../scenes/chain.yaml
set: {control_hz: 30, sample_hz: 30}
grid: {substeps: [8, 32, 128], iterations: [12, 48]}
limits: {gain_J: {max: 0.2}}
gate: any
