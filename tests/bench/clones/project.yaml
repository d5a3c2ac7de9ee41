format: 1

sprites:
  Main:
    costumes:
      - {file: Main.svg, center: [16, 16]}
  Target:
    costumes:
      - {file: Target.svg, center: [16, 16]}
