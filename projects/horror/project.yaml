# A first-person horror game: find the key and get out before it finds you.
format: 1
name: It Hears You
high_quality_pen: true
cloud_variables: [☁ best time]

stage:
  backdrops: [costumes/black.png]
  sounds:
    - sounds/drone.wav
    - {file: sounds/drone.wav, name: drone again}

# From back to front. The ones in front take their turn first on each frame, so View draws last.
sprites:
  View:
    visible: false
    costumes:
      - {file: costumes/walk-1.png, name: walk 1, resolution: 2}
      - {file: costumes/walk-2.png, name: walk 2, resolution: 2}
      - {file: costumes/reach.png, resolution: 2}
      - {file: costumes/key.png, resolution: 2}
    lists:
      textureRows: textures.txt
  Heart:
    visible: false
    sounds: [sounds/heartbeat.wav]
  Stalker:
    visible: false
    sounds: [sounds/rattle.wav, sounds/shriek.wav]
  Player:
    visible: false
    sounds: [sounds/step.wav, sounds/key.wav, sounds/locked.wav, sounds/grind.wav]
  Darkness:
    costumes: [costumes/darkness.png]
  Monster:
    visible: false
    costumes:
      - {file: costumes/grin.png, resolution: 2}
      - {file: costumes/scream.png, resolution: 2}
    sounds: [sounds/scream.wav, sounds/shriek.wav, sounds/whisper.wav, sounds/slam.wav]
  Caption:
    visible: false
    y: -135
    costumes:
      - {file: costumes/floor-1.png, name: floor 1, resolution: 2}
      - {file: costumes/floor-2.png, name: floor 2, resolution: 2}
      - {file: costumes/floor-3.png, name: floor 3, resolution: 2}
      - {file: costumes/locked.png, resolution: 2}
      - {file: costumes/key-taken.png, name: key taken, resolution: 2}
  Screen:
    costumes:
      - {file: costumes/title.png, resolution: 2}
      - {file: costumes/caught.png, resolution: 2}
      - {file: costumes/escaped.png, resolution: 2}
    sounds: [sounds/dawn.wav]

monitors:
  - {variable: ☁ best time, visible: false, x: 5, y: 5}
