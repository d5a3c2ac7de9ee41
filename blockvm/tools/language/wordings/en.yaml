# English. $NAME is a slot of the block table. Where there is a list, the first is printed and all are read.
# Letter case, "?", "," and ":" do not count when reading. A mapping gives words that also settle a menu.

keywords:
  define: define
  else: else
  else if: [else if $CONDITION then, else if $CONDITION, elif $CONDITION then]
  end: [end, end if, end repeat, end forever]
  use: use $NAME
  variable: variable $NAME
  list: list $NAME
  shared variable: shared variable $NAME
  shared list: shared list $NAME
  constant: constant $NAME
  shared constant: shared constant $NAME
  loose: loose blocks
  len: len $VALUE
  min: min $VALUES
  max: max $VALUES
  join: join $VALUES
  true: true
  false: false
  result: result
  opcode: opcode $NAME

# First words. A custom block that starts with a `test` word is a test. The others tell an error message what a line
# that cannot be read was most likely meant to do.
cues:
  test: test
  sets a name: [set, change, var, let, variable, list, shared, local, constant, const, for, def, function, func, proc]
  holds blocks: [if, repeat, while, until, for]
  starts a script: [when, def, function, func, proc, nowarp, onflag, onkey, onclick, onclone]

marks:
  motion: motion
  looks: looks
  sound: sound
  event: [events, event]
  control: control
  sensing: sensing
  operator: [operators, operator]
  data: [variables, variable]
  list: list
  pen: pen
  music: music
  custom: [custom, custom-arg]
  no refresh: [without screen refresh, run without screen refresh, no refresh, warp]
  shared: shared
  duplicate: duplicate
  comment: comment
  number: number
  truth: truth
  code: code
  parameters: parameters
  defaults: defaults
  hat: hat
  mouth: mouth
  shadow: shadow
  mutation: mutation
  # These only change how scratchblocks draws a block.
  drawing: [stack, reporter, boolean, cap, cstart, extension, grey]

blocks:
  motion_movesteps: [move $STEPS steps, move $STEPS step]
  motion_turnright: [turn right $DEGREES degrees, turn cw $DEGREES degrees, turn ↻ $DEGREES degrees, turn @turnRight $DEGREES degrees]
  motion_turnleft: [turn left $DEGREES degrees, turn ccw $DEGREES degrees, turn ↺ $DEGREES degrees, turn @turnLeft $DEGREES degrees]
  motion_goto: go to $TO
  motion_gotoxy: "go to x: $X y: $Y"
  motion_glideto: [glide $SECS secs to $TO, glide $SECS seconds to $TO]
  motion_glidesecstoxy: ["glide $SECS secs to x: $X y: $Y", "glide $SECS seconds to x: $X y: $Y"]
  motion_pointindirection: point in direction $DIRECTION
  motion_pointtowards: point towards $TOWARDS
  motion_changexby: change x by $DX
  motion_setx: set x to $X
  motion_changeyby: change y by $DY
  motion_sety: set y to $Y
  motion_ifonedgebounce: if on edge, bounce
  motion_setrotationstyle: set rotation style $STYLE
  motion_xposition: x position
  motion_yposition: y position
  motion_direction: direction
  motion_scroll_right: scroll right $DISTANCE
  motion_scroll_up: scroll up $DISTANCE
  motion_align_scene: align scene $ALIGNMENT
  motion_xscroll: x scroll
  motion_yscroll: y scroll

  looks_sayforsecs: [say $MESSAGE for $SECS seconds, say $MESSAGE for $SECS secs, say $MESSAGE for $SECS second]
  looks_say: say $MESSAGE
  looks_thinkforsecs: [think $MESSAGE for $SECS seconds, think $MESSAGE for $SECS secs, think $MESSAGE for $SECS second]
  looks_think: think $MESSAGE
  looks_switchcostumeto: switch costume to $COSTUME
  looks_nextcostume: next costume
  looks_switchbackdropto: switch backdrop to $BACKDROP
  looks_switchbackdroptoandwait: switch backdrop to $BACKDROP and wait
  looks_nextbackdrop: next backdrop
  looks_changesizeby: change size by $CHANGE
  looks_setsizeto: [set size to $SIZE %, set size to $SIZE]
  looks_changeeffectby: change $EFFECT effect by $CHANGE
  looks_seteffectto: set $EFFECT effect to $VALUE
  looks_cleargraphiceffects: clear graphic effects
  looks_show: show
  looks_hide: hide
  looks_gotofrontback: [go to $FRONT_BACK layer, {words: go to front, FRONT_BACK: front}]
  looks_goforwardbackwardlayers:
    - go $FORWARD_BACKWARD $NUM layers
    - {words: go back $NUM layers, FORWARD_BACKWARD: backward}
  looks_costumenumbername:
    - costume $NUMBER_NAME
    - {words: "costume #", NUMBER_NAME: number}
    - {words: costume number, NUMBER_NAME: number}
    - {words: costume name, NUMBER_NAME: name}
  looks_backdropnumbername:
    - backdrop $NUMBER_NAME
    - {words: "backdrop #", NUMBER_NAME: number}
    - {words: backdrop number, NUMBER_NAME: number}
    - {words: backdrop name, NUMBER_NAME: name}
  looks_size: size
  looks_hideallsprites: hide all sprites
  looks_changestretchby: change stretch by $CHANGE
  looks_setstretchto: [set stretch to $STRETCH %, set stretch to $STRETCH]

  sound_playuntildone: play sound $SOUND_MENU until done
  sound_play: [start sound $SOUND_MENU, play sound $SOUND_MENU]
  sound_stopallsounds: stop all sounds
  sound_changeeffectby: change $EFFECT effect by $VALUE
  sound_seteffectto: set $EFFECT effect to $VALUE
  sound_cleareffects: clear sound effects
  sound_changevolumeby: change volume by $VOLUME
  sound_setvolumeto: [set volume to $VOLUME %, set volume to $VOLUME]
  sound_volume: volume

  event_whenflagclicked: [when flag clicked, when green flag clicked, when gf clicked, when ⚑ clicked, when @greenFlag clicked]
  event_whenkeypressed: when $KEY_OPTION key pressed
  event_whenthisspriteclicked: when this sprite clicked
  event_whenstageclicked: when stage clicked
  event_whenbackdropswitchesto: when backdrop switches to $BACKDROP
  event_whenbroadcastreceived: when I receive $BROADCAST_OPTION
  event_whentouchingobject: when this sprite touches $TOUCHINGOBJECTMENU
  event_whengreaterthan: when $WHENGREATERTHANMENU > $VALUE
  event_broadcast: broadcast $BROADCAST_INPUT
  event_broadcastandwait: broadcast $BROADCAST_INPUT and wait

  control_wait: [wait $DURATION seconds, wait $DURATION secs, wait $DURATION second]
  control_repeat: [repeat $TIMES, repeat $TIMES times]
  control_forever: forever
  control_if: [if $CONDITION then, if $CONDITION]
  control_if_else: if $CONDITION then
  control_wait_until: wait until $CONDITION
  control_repeat_until: repeat until $CONDITION
  control_stop:
    - stop $STOP_OPTION
    - {words: stop all, STOP_OPTION: all}
    - {words: stop this script, STOP_OPTION: this script}
    - {words: return, STOP_OPTION: this script}
  control_start_as_clone: when I start as a clone
  control_create_clone_of: create clone of $CLONE_OPTION
  control_delete_this_clone: delete this clone
  control_while: while $CONDITION
  control_all_at_once: all at once
  procedures_return: return $VALUE
  blk_local: [local $NAME = $VALUE, local $NAME]
  blk_for: [for $NAME = $FROM to $TO step $STEP, for $NAME = $FROM to $TO]
  blk_for_in: for $NAME in $ITEMS
  blk_break: break
  blk_continue: continue
  blk_log: log $MESSAGE
  blk_breakpoint: breakpoint
  control_for_each: for each $VARIABLE in $VALUE
  control_get_counter: counter
  control_incr_counter: increment counter
  control_clear_counter: clear counter

  sensing_touchingobject: touching $TOUCHINGOBJECTMENU?
  sensing_touchingcolor: ["touching color $COLOR?", "touching colour $COLOR?"]
  sensing_coloristouchingcolor: ["color $COLOR is touching $COLOR2?", "colour $COLOR is touching $COLOR2?"]
  sensing_distanceto: distance to $DISTANCETOMENU
  sensing_askandwait: ask $QUESTION and wait
  sensing_answer: answer
  sensing_keypressed: key $KEY_OPTION pressed?
  sensing_mousedown: mouse down?
  sensing_mousex: mouse x
  sensing_mousey: mouse y
  sensing_setdragmode: set drag mode $DRAG_MODE
  sensing_loudness: loudness
  sensing_loud: loud?
  sensing_timer: timer
  sensing_resettimer: reset timer
  sensing_of: $PROPERTY of $OBJECT
  sensing_current: current $CURRENTMENU
  sensing_dayssince2000: days since 2000
  sensing_online: ["online?", "is online?"]
  sensing_username: username
  sensing_userid: user id

  operator_add: $NUM1 + $NUM2
  operator_subtract: $NUM1 - $NUM2
  operator_multiply: $NUM1 * $NUM2
  operator_divide: $NUM1 / $NUM2
  operator_random: pick random $FROM to $TO
  operator_gt: $OPERAND1 > $OPERAND2
  operator_lt: $OPERAND1 < $OPERAND2
  operator_equals: [$OPERAND1 = $OPERAND2, $OPERAND1 == $OPERAND2]
  operator_and: $OPERAND1 and $OPERAND2
  operator_or: $OPERAND1 or $OPERAND2
  operator_not: not $OPERAND
  operator_join: join $STRING1 $STRING2
  operator_letter_of: letter $LETTER of $STRING
  operator_length: length of $STRING
  operator_contains: $STRING1 contains $STRING2?
  operator_mod: $NUM1 mod $NUM2
  operator_round: round $NUM
  operator_mathop: $OPERATOR of $NUM

  data_setvariableto: set $VARIABLE to $VALUE
  data_changevariableby: change $VARIABLE by $VALUE
  data_showvariable: show variable $VARIABLE
  data_hidevariable: hide variable $VARIABLE
  data_addtolist: add $ITEM to $LIST
  data_deleteoflist: delete $INDEX of $LIST
  data_deletealloflist: delete all of $LIST
  data_insertatlist: insert $ITEM at $INDEX of $LIST
  data_replaceitemoflist: replace item $INDEX of $LIST with $ITEM
  data_itemoflist: item $INDEX of $LIST
  data_itemnumoflist: "item # of $ITEM in $LIST"
  data_lengthoflist: length of $LIST
  data_listcontainsitem: $LIST contains $ITEM?
  data_showlist: show list $LIST
  data_hidelist: hide list $LIST

  pen_clear: [erase all, clear]
  pen_stamp: stamp
  pen_penDown: pen down
  pen_penUp: pen up
  pen_setPenColorToColor: [set pen color to $COLOR, set pen colour to $COLOR]
  pen_changePenColorParamBy: change pen $COLOR_PARAM by $VALUE
  pen_setPenColorParamTo: set pen $COLOR_PARAM to $VALUE
  pen_changePenSizeBy: change pen size by $SIZE
  pen_setPenSizeTo: set pen size to $SIZE
  pen_setPenShadeToNumber: set pen shade to $SHADE
  pen_changePenShadeBy: change pen shade by $SHADE
  # Scratch words this old block just as it does the one that replaced it.
  pen_setPenHueToNumber: set pen hue to $HUE
  pen_changePenHueBy: [change pen hue by $HUE, change pen color by $HUE]

  music_playDrumForBeats: play drum $DRUM for $BEATS beats
  music_restForBeats: rest for $BEATS beats
  music_playNoteForBeats: play note $NOTE for $BEATS beats
  music_setInstrument: set instrument to $INSTRUMENT
  music_setTempo: [set tempo to $TEMPO, set tempo to $TEMPO bpm]
  music_changeTempo: change tempo by $TEMPO
  music_getTempo: tempo
  music_midiPlayDrumForBeats: play MIDI drum $DRUM for $BEATS beats
  music_midiSetInstrument: set MIDI instrument to $INSTRUMENT

  tw_getLastKeyPressed: last key pressed
  tw_getButtonIsDown: $MOUSE_BUTTON mouse button down?
  pointerlock_setLocked: set pointer lock $enabled
  pointerlock_isLocked: [pointer locked?, is pointer locked?]

# What each menu shows for the value that Scratch stores. A value that is not listed shows as itself.
menus:
  place: {_random_: random position, _mouse_: &mouse [mouse-pointer, mouse pointer]}
  aim: {_random_: random direction, _mouse_: *mouse}
  touchable: {_edge_: edge, _mouse_: *mouse}
  landmark: {_mouse_: *mouse}
  original: {_myself_: myself}
  owner: {_stage_: [Stage, stage]}
  property: {"costume #": ["costume #", costume number], "backdrop #": ["backdrop #", backdrop number]}
  key:
    enter: enter
    control: [control, ctrl]
    up arrow: [up arrow, up]
    down arrow: [down arrow, down]
    left arrow: [left arrow, left]
    right arrow: [right arrow, right]
  effect:
    COLOR: [color, colour]
    FISHEYE: fisheye
    WHIRL: whirl
    PIXELATE: pixelate
    MOSAIC: mosaic
    BRIGHTNESS: brightness
    GHOST: ghost
  mouse button: {0: [(0) primary, primary, left], 1: [(1) middle, middle], 2: [(2) secondary, secondary, right]}
  switch: {"true": enabled, "false": disabled}
  sound effect: {PITCH: pitch, PAN: pan left/right}
  sensor: {LOUDNESS: loudness, TIMER: timer}
  date part: {YEAR: year, MONTH: month, DATE: date, DAYOFWEEK: day of week, HOUR: hour, MINUTE: minute, SECOND: second}
  function: {ceiling: [ceiling, ceil], e ^: [e ^, exp]}
  pen parameter: {color: [color, colour]}
  drum:
    1: (1) Snare Drum
    2: (2) Bass Drum
    3: (3) Side Stick
    4: (4) Crash Cymbal
    5: (5) Open Hi-Hat
    6: (6) Closed Hi-Hat
    7: (7) Tambourine
    8: (8) Hand Clap
    9: (9) Claves
    10: (10) Wood Block
    11: (11) Cowbell
    12: (12) Triangle
    13: (13) Bongo
    14: (14) Conga
    15: (15) Cabasa
    16: (16) Guiro
    17: (17) Vibraslap
    18: (18) Cuica
  instrument:
    1: (1) Piano
    2: (2) Electric Piano
    3: (3) Organ
    4: (4) Guitar
    5: (5) Electric Guitar
    6: (6) Bass
    7: (7) Pizzicato
    8: (8) Cello
    9: (9) Trombone
    10: (10) Clarinet
    11: (11) Saxophone
    12: (12) Flute
    13: (13) Wooden Flute
    14: (14) Bassoon
    15: (15) Choir
    16: (16) Vibraphone
    17: (17) Music Box
    18: (18) Steel Drum
    19: (19) Marimba
    20: (20) Synth Lead
    21: (21) Synth Pad
