# Published sag: 2.07 mm serial, and 2.00 colored.
scene: ../../../scenes/stack.yaml
set: {control_hz: 30, sample_hz: 30}
variants:
  - limits: {sag_mm: {min: 1.87, max: 2.27}}
  - set: {solve_mode: colored, articulated_contact_response: propagation}
    limits: {sag_mm: {min: 1.8, max: 2.2}}
