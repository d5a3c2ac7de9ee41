# Each sprite's scripts are in the .blk file that has its name.
format: 1

sprites:
  Star:
    x: 120
    y: -80
    costumes: [costumes/star.svg]
  Player:
    rotation_style: left-right
    costumes: [costumes/bird.svg]

monitors:
  - {variable: score, x: 5, y: 5}
