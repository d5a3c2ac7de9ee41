format: 1

sprites:
  Main:
    costumes:
      - {file: Main.svg, center: [16, 16]}
