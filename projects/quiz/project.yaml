# 熊猫问答: a quiz whose scripts are written in Chinese.
format: 1
name: 熊猫问答

stage:
  backdrops: [costumes/bamboo.svg]

sprites:
  熊猫:
    script: panda.blk
    x: -70
    y: -40
    costumes:
      - {file: costumes/asking.svg, name: 提问}
      - {file: costumes/happy.svg, name: 开心}

monitors:
  - {variable: 得分, x: 50, y: 8}
