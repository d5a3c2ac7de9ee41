# A flower of turning curves, drawn with the pen. Move the mouse to change it.
format: 1
name: Pen art

sprites:
  Artist:
    visible: false
