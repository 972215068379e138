# Lift the box and shake it, with under a millimetre of slip.
scene: ../../scenes/gripper.yaml
limits: {slip_mm: {max: 1}, lift_mm: {min: 240}}
