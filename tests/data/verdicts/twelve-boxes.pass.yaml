# Twelve ordinary cubes need more than Steel's default of 512 rows.
ground: true
duration: 0.1
bodies: [{name: b, repeat: {i: 12}, box: [0.05,0.05,0.05], position: [0.11*(i%2), 0.11*(floor(i/2)%2), 0.05+0.1*floor(i/4)]}]
