# Steel tutorials 43 and 28. Published gap: 165, 52, 5.5 and 1.9 mm.
scene: ../scenes/four-bar.yaml
set: {control_hz: 30, sample_hz: 30}
variants:
  - {set: {iterations: 2}, limits: {gap_mm: {min: 140, max: 190}}}
  - {set: {iterations: 2, relaxation: 1.6}, limits: {gap_mm: {min: 44, max: 60}}}
  - {set: {iterations: 12}, limits: {gap_mm: {min: 4.7, max: 6.3}}}
  - {set: {iterations: 2, enable_bilateral_preelimination: true}, limits: {gap_mm: {min: 1.6, max: 2.2}}}
