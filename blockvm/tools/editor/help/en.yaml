# What each block does, for an editor's help and for docs/blocks.md. A block with no line here has no help.

# For the block reference and the explain page.
phrases:
  language: English
  stage: Stage
  library: library
  advice: Point at a block, or at a line of Python, to light up its twin.

# Text in the files of `blockvm new`, and what to put in its place. See zh.yaml.
starter: {}

categories:
  motion: Motion
  looks: Looks
  sound: Sound
  event: Events
  control: Control
  sensing: Sensing
  operator: Operators
  data: Variables
  procedures: My Blocks
  procedures: My Blocks
  pen: Pen
  music: Music
  language: The .blk language

keywords:
  define: Starts a custom block. With a line that returns a value, it can also stand in a slot.
  else: Starts the blocks that run if no condition above it holds.
  else if: Tries another condition, if none above it holds.
  end: Closes a block that holds others, or a list's items.
  use: Puts the scripts of a library into this sprite.
  variable: A variable for this sprite only. Each clone has its own.
  list: A list for this sprite only. Each clone has its own.
  shared variable: A variable for all sprites.
  shared list: A list for all sprites.
  constant: A name for a value that never changes, in this sprite.
  shared constant: A name for a value that never changes, in all sprites.
  loose: The blocks below lie in Scratch's editor with no hat, and never run.
  len: How many items a list has, or how many letters a text has.
  min: The least of two values or more.
  max: The greatest of two values or more.
  join: Two values or more, put together as one text.

blocks:
  motion_movesteps: Moves the way that the sprite points. The stage is 480 steps wide and 360 high.
  motion_turnright: Turns clockwise.
  motion_turnleft: Turns anticlockwise.
  motion_goto: Jumps to another sprite, the mouse pointer or a random place.
  motion_gotoxy: Jumps to a point. x runs from -240 to 240, and y from -180 to 180.
  motion_glideto: Slides to where the other thing is now. The script waits until it arrives.
  motion_glidesecstoxy: Slides to a point. The script waits until it arrives.
  motion_pointindirection: 0 is up, 90 is right, 180 is down and -90 is left.
  motion_pointtowards: Turns to face another sprite or the mouse pointer.
  motion_changexby: Moves right, or left for a negative number.
  motion_setx: Moves sideways to this x.
  motion_changeyby: Moves up, or down for a negative number.
  motion_sety: Moves up or down to this y.
  motion_ifonedgebounce: If the sprite touches an edge, it turns away and comes back onto the stage.
  motion_setrotationstyle: Chooses whether the costume turns with the direction, only flips, or stays upright.
  motion_xposition: How far right of the middle the sprite is.
  motion_yposition: How far above the middle the sprite is.
  motion_direction: The way that the sprite points, from -179 to 180.

  looks_sayforsecs: Shows a speech bubble, waits, and takes it away.
  looks_say: Shows a speech bubble until the next one. Empty text takes it away.
  looks_thinkforsecs: Shows a thought bubble, waits, and takes it away.
  looks_think: Shows a thought bubble until the next one.
  looks_switchcostumeto: Wears a costume, chosen by its name or its number.
  looks_nextcostume: Wears the next costume. After the last comes the first.
  looks_switchbackdropto: Shows a backdrop, and starts the scripts that wait for it.
  looks_switchbackdroptoandwait: Shows a backdrop, and waits until the scripts that it starts have ended.
  looks_nextbackdrop: Shows the next backdrop. After the last comes the first.
  looks_changesizeby: Grows, or shrinks for a negative number.
  looks_setsizeto: 100 is the costume's own size. A sprite cannot become very tiny, or far bigger than the stage.
  looks_changeeffectby: Adds to a graphic effect.
  looks_seteffectto: Sets a graphic effect. 0 is none, and a ghost of 100 cannot be seen.
  looks_cleargraphiceffects: Sets every graphic effect to 0.
  looks_show: Makes the sprite visible.
  looks_hide: Makes the sprite invisible. Other sprites cannot touch it then.
  looks_gotofrontback: Goes in front of, or behind, all other sprites.
  looks_goforwardbackwardlayers: Passes this many sprites, towards the front or the back.
  looks_costumenumbername: The number, from 1, or the name of the costume.
  looks_backdropnumbername: The number, from 1, or the name of the backdrop.
  looks_size: The sprite's size, in percent.

  sound_playuntildone: Plays a sound, and waits until it ends.
  sound_play: Starts a sound and goes straight on. One that is playing starts again.
  sound_stopallsounds: Stops the sounds of every sprite.
  sound_changeeffectby: Adds to the pitch or the pan.
  sound_seteffectto: 10 of pitch is one semitone. Pan runs from -100, left, to 100, right.
  sound_cleareffects: Sets the pitch and the pan to 0.
  sound_changevolumeby: Makes this sprite louder, or quieter for a negative number.
  sound_setvolumeto: Sets how loud this sprite is, from 0 to 100.
  sound_volume: How loud this sprite is, from 0 to 100.

  event_whenflagclicked: Starts when the project does.
  event_whenkeypressed: Starts at each press of the key. For smooth movement, test the key in a loop instead.
  event_whenthisspriteclicked: Starts when this sprite, or this clone, is clicked.
  event_whenstageclicked: Starts when a click lands on no sprite.
  event_whenbackdropswitchesto: Starts when a block switches to this backdrop.
  event_whenbroadcastreceived: Starts when the message is broadcast. If it is running, it starts again.
  event_whengreaterthan: Starts when the timer or the loudness rises past the number.
  event_whentouchingobject: Starts when the sprite begins to touch the thing.
  event_broadcast: Sends a message to every sprite and clone, and goes straight on.
  event_broadcastandwait: Sends a message, and waits until the scripts that it starts have ended.

  control_wait: Pauses this script. The others go on.
  control_repeat: Runs the blocks inside this many times.
  control_forever: Runs the blocks inside again and again. Nothing after it runs.
  control_if: Runs the blocks inside if the condition holds now. To keep checking, put it in a loop.
  control_if_else: Runs the first part if the condition holds, and the second if it does not.
  control_wait_until: Pauses this script until the condition holds.
  control_repeat_until: Runs the blocks inside until the condition holds. It checks before each round.
  control_stop: Ends scripts. In a custom block, "this script" leaves only that block.
  control_start_as_clone: Starts in each new clone of this sprite.
  control_create_clone_of: Makes a copy of a sprite, with its own variables. There can be 300 clones at once.
  control_delete_this_clone: Removes this clone and ends its scripts. It does nothing to the original.
  control_while: Runs the blocks inside for as long as the condition holds.
  control_all_at_once: Runs the blocks inside once.
  procedures_return: Ends the custom block, which reports this value.
  blk_local: Makes a variable for this call of a custom block, or this run of a script.
  blk_for: Counts from one number to another, both included. Without a step it counts up by 1.
  blk_for_in: Goes through the items of a list, or the letters of a text.
  blk_break: Leaves the loop.
  blk_continue: Goes on with the next round of the loop.
  blk_log: Shows a value in the terminal and the inspector. In Scratch it does nothing.
  blk_breakpoint: Pauses in the inspector. In Scratch it does nothing.
  control_for_each: Counts the variable from 1 up to the number, running the blocks inside each time.
  control_get_counter: A count that the whole project shares.
  control_incr_counter: Adds 1 to the counter.
  control_clear_counter: Sets the counter to 0.

  sensing_touchingobject: Whether the sprite touches the pointer, an edge, or another sprite or its clones.
  sensing_touchingcolor: Whether the sprite touches this colour.
  sensing_coloristouchingcolor: Whether the sprite's parts of the first colour touch the second colour.
  sensing_distanceto: The steps from this sprite's centre to the other's, or to the pointer.
  sensing_askandwait: Asks a question, and waits until an answer is typed.
  sensing_answer: What was typed for the latest question.
  sensing_keypressed: Whether the key is down now.
  sensing_mousedown: Whether a mouse button is down now.
  sensing_mousex: The pointer's x, from -240 to 240.
  sensing_mousey: The pointer's y, from -180 to 180.
  sensing_setdragmode: Chooses whether the player can drag the sprite.
  sensing_loudness: Always -1, since a project is given no microphone.
  sensing_loud: Always false, since a project is given no microphone.
  sensing_timer: The seconds since the green flag, or since the timer was reset.
  sensing_resettimer: Starts the timer again from 0.
  sensing_of: Something about another sprite or the stage, or one of its own variables.
  sensing_current: A part of the date or time. Sunday is day 1 of the week.
  sensing_dayssince2000: The days since 1 January 2000, with a fraction.
  sensing_online: Always false, since a project can reach no network.
  sensing_username: Always empty, since nobody is signed in.

  operator_add: The sum. Text that is not a number counts as 0.
  operator_subtract: The first number less the second.
  operator_multiply: The product.
  operator_divide: The first number divided by the second. 1 / 0 is Infinity.
  operator_random: A random number, ends included. It is whole unless an end has a decimal point.
  operator_gt: Whether the first is greater. Text goes by its letters, whatever their case.
  operator_lt: Whether the first is less. Text goes by its letters, whatever their case.
  operator_equals: Whether the two are equal. Capital letters do not count.
  operator_and: Whether both conditions hold.
  operator_or: Whether at least one of the conditions holds.
  operator_not: Whether the condition does not hold.
  operator_join: The two texts, one after the other, with no space added.
  operator_letter_of: One letter of the text, counting from 1.
  operator_length: How many letters the text has.
  operator_contains: Whether the second text is in the first. Capital letters do not count.
  operator_mod: The remainder after dividing. It has the sign of the second number.
  operator_round: The nearest whole number. Halves go up.
  operator_mathop: A function of a number. Angles are in degrees. It can be written as a call, such as sqrt(9).

  data_setvariableto: Gives a variable a value. The short form is x = 0.
  data_changevariableby: Adds to a variable. The short form is x += 1.
  data_showvariable: Shows the variable on the stage.
  data_hidevariable: Takes the variable off the stage.
  data_addtolist: Puts an item at the end. A list holds up to 200,000.
  data_deleteoflist: Removes an item. Those after it move up.
  data_deletealloflist: Empties the list.
  data_insertatlist: Puts an item at a position. Those from there on move down.
  data_replaceitemoflist: Changes an item that is there already.
  data_itemoflist: An item, counting from 1. It is empty if there is no such item.
  data_itemnumoflist: The first position of an item, or 0 if it is not in the list.
  data_lengthoflist: How many items the list has.
  data_listcontainsitem: Whether the item is in the list.
  data_showlist: Shows the list on the stage.
  data_hidelist: Takes the list off the stage.

  pen_clear: Removes all ink and stamps.
  pen_stamp: Prints the sprite's picture where it stands.
  pen_penDown: Makes a dot. From now on the sprite draws as it moves.
  pen_penUp: Stops drawing.
  pen_setPenColorToColor: 'Chooses the ink, as #rrggbb or as a number.'
  pen_changePenColorParamBy: Adds to one part of the ink's colour.
  pen_setPenColorParamTo: Sets one part of the ink's colour, from 0 to 100.
  pen_changePenSizeBy: Makes the line thicker, or thinner for a negative number.
  pen_setPenSizeTo: Sets how many steps thick the line is.
  pen_setPenShadeToNumber: Sets how light the ink is, as in Scratch 2. 50 is the pure colour.
  pen_changePenShadeBy: Changes how light the ink is, as in Scratch 2.
  pen_setPenHueToNumber: Sets the hue as in Scratch 2, from 0 to 200.
  pen_changePenHueBy: Changes the hue as in Scratch 2.

  music_playDrumForBeats: Hits a drum, and waits this many beats.
  music_restForBeats: Waits this many beats.
  music_playNoteForBeats: Plays a note, and waits for it. 60 is middle C.
  music_setInstrument: Chooses what this sprite's notes are played on.
  music_setTempo: Sets the beats in a minute, from 20 to 500.
  music_changeTempo: Makes the music faster, or slower for a negative number.
  music_getTempo: The beats in a minute.
  music_midiPlayDrumForBeats: Hits the drum that is most like the one with this MIDI number.
  music_midiSetInstrument: Chooses the instrument that is most like the one with this MIDI number.

  tw_getLastKeyPressed: The key that was pressed last. Scratch lacks this block of TurboWarp's.
  tw_getButtonIsDown: Whether one of the mouse's buttons is held. Scratch lacks this block of TurboWarp's.
  pointerlock_setLocked: Lets a click hide the pointer. Then mouse x and y are how far it has moved in this frame.
  pointerlock_isLocked: Whether the pointer is hidden and held. Esc frees it.

  motion_scroll_right: &nothing Does nothing in Scratch 3.
  motion_scroll_up: *nothing
  motion_align_scene: *nothing
  motion_xscroll: *nothing
  motion_yscroll: *nothing
  looks_hideallsprites: *nothing
  looks_changestretchby: *nothing
  looks_setstretchto: *nothing
  sensing_userid: *nothing
