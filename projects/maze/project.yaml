# A sunny 3D maze with textured walls, sliding doors, gems and guards.
format: 1
name: Garden Maze
high_quality_pen: true
cloud_variables: [☁ best time]

# From back to front. The ones in front take their turn first on each frame, so View draws last.
sprites:
  View:
    visible: false
    costumes:
      - {file: costumes/gem-1.png, name: gem 1}
      - {file: costumes/gem-2.png, name: gem 2}
      - costumes/gem.png
      - costumes/heart.png
      - {file: costumes/lost-heart.png, name: lost heart}
      - costumes/tree.png
      - {file: costumes/patrol-1.png, name: patrol 1}
      - {file: costumes/patrol-2.png, name: patrol 2}
      - {file: costumes/chase-1.png, name: chase 1}
      - {file: costumes/chase-2.png, name: chase 2}
      - costumes/attack.png
    lists:
      textureRows: textures.txt
  Door:
    visible: false
    sounds: [sounds/door.wav]
  Thing:
    visible: false
    sounds: [sounds/gem.wav]
  Guard:
    visible: false
    sounds: [sounds/alarm.wav, sounds/hurt.wav]
  Player:
    visible: false
    sounds: [sounds/step.wav, sounds/bump.wav, sounds/gate.wav]
  Screen:
    costumes:
      - {file: costumes/title.png, resolution: 2}
      - {file: costumes/won.png, resolution: 2}
      - {file: costumes/lost.png, resolution: 2}
    sounds: [sounds/won.wav, sounds/lost.wav]

monitors:
  - {variable: ☁ best time, visible: false, x: 5, y: 5}
