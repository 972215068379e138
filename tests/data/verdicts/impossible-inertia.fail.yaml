# No body has this inertia: one moment exceeds the sum of the others.
ground: true
bodies: [{name: b, box: [0.05, 0.05, 0.05], position: [0, 0, 0.05], mass: 1, inertia: [0.001, 0.001, 5]}]
