# Your own 3D maze in about twenty lines: copy it and change the map.
format: 1
name: My raycaster

sprites:
  View:
    visible: false
