# No formula says where a swinging chain goes, so hold it to a run with a very short step.
scene: ../../scenes/chain.yaml
set: {duration: 2}
metrics: {deviation_mm: {kind: deviation, reference: fine}}
variants:
  - {label: fine, set: {substeps: 512}}
  - {label: chain, limits: {deviation_mm: {max: 10}}}
