# Steel tutorial 46. Its legs put the torso at 0.235 m. Do the two kinds of drive both follow their targets?
scene: ../scenes/floating-base.yaml
set: {control_hz: 30, sample_hz: 30}
grid: {drive_mode: [augmented, rows], iterations: [4, 12]}
limits:
  standing_m: {min: 0.233, max: 0.236}
  tracking_deg: {max: 10}
