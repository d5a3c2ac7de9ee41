# Run and jump with the arrow keys, and collect every star.
format: 1
name: Platformer

stage:
  backdrops: [costumes/hills.svg]

sprites:
  Tiles:
    visible: false
    costumes: [costumes/grass.svg, costumes/earth.svg]
  Star:
    visible: false
    costumes: [costumes/star.svg]
  Hero:
    rotation_style: left-right
    costumes: [costumes/hero.svg]

monitors:
  - {variable: stars left, x: 5, y: 5}
