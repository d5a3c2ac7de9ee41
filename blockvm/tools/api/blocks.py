"""Scratch's blocks as a sprite's methods and properties. The decorators give each its body."""
# mypy: disable-error-code="empty-body"

from typing import Any

from blockvm.interpreter.blocks import (
    control,
    data,
    events,
    language,
    looks,
    motion,
    music,
    pen,
    sensing,
    sound,
    turbowarp,
)
from blockvm.interpreter.compiler import searches
from blockvm.tools.api.binding import block, reporter

Number = float | str
"""As in Scratch's slots, text counts as the number that it spells, or else as 0."""
Slept = bool | None
"""True if the block slept, after which Scratch's loops do not refresh again."""


class Blocks:
    """As in Scratch, the stage ignores those that make no sense for it."""

    # Motion

    @block(motion.move)
    def move(self, steps: Number) -> None:
        """Moves forwards, the way that it is pointing."""

    @block(motion.turn_right)
    def turn_right(self, degrees: Number) -> None:
        """Turns clockwise."""

    @block(motion.turn_left)
    def turn_left(self, degrees: Number) -> None:
        """Turns anticlockwise."""

    @block(motion.go_to)
    def go_to(self, place: object) -> None:
        """Jumps to another sprite, the `MOUSE` or a `RANDOM` place."""

    @block(motion.go_to_xy)
    def go_to_xy(self, x: Number, y: Number) -> None:
        """Jumps to a point. x goes from -240 to 240, and y from -180 to 180."""

    @block(motion.glide_to)
    def glide_to(self, seconds: Number, place: object) -> None:
        """Slides to another sprite, the `MOUSE` or a `RANDOM` place."""

    @block(motion.glide_to_xy)
    def glide_to_xy(self, seconds: Number, x: Number, y: Number) -> None:
        """Slides to a point."""

    @block(motion.point_in_direction)
    def point_in_direction(self, direction: Number) -> None:
        """Turns to a direction: 0 is up, 90 right, 180 down and -90 left."""

    @block(motion.point_towards)
    def point_towards(self, aim: object) -> None:
        """Turns to face another sprite, or the `MOUSE`."""

    @block(motion.change_x)
    def change_x(self, amount: Number) -> None:
        """Moves right, or left if the amount is negative."""

    @block(motion.set_x)
    def set_x(self, x: Number) -> None:
        """Jumps sideways to this x."""

    @block(motion.change_y)
    def change_y(self, amount: Number) -> None:
        """Moves up, or down if the amount is negative."""

    @block(motion.set_y)
    def set_y(self, y: Number) -> None:
        """Jumps up or down to this y."""

    @block(motion.bounce_off_edge)
    def bounce_off_edge(self) -> None:
        """Turns away from the edge of the stage, if it is touching it."""

    @block(motion.set_rotation_style)
    def set_rotation_style(self, style: str) -> None:
        """Says how the costume turns: "all around", "left-right" or "don't rotate"."""

    @reporter(motion.x_position, set_x, whole=True)
    def x(self) -> float:
        """How far right it is, from -240 to 240. It can be set."""

    @reporter(motion.y_position, set_y, whole=True)
    def y(self) -> float:
        """How far up it is, from -180 to 180. It can be set."""

    @reporter(motion.direction, point_in_direction, whole=True)
    def direction(self) -> float:
        """Where it points: 0 is up, and 90 is right. It can be set."""

    # Looks

    @block(looks.say)
    def say(self, message: object) -> None:
        """Shows a speech bubble. Empty text takes it away."""

    @block(looks.say_for)
    def say_for(self, message: object, seconds: Number) -> Slept:
        """Shows a speech bubble, waits, and takes it away."""

    @block(looks.think)
    def think(self, message: object) -> None:
        """Shows a thought bubble. Empty text takes it away."""

    @block(looks.think_for)
    def think_for(self, message: object, seconds: Number) -> Slept:
        """Shows a thought bubble, waits, and takes it away."""

    @block(looks.switch_costume)
    def switch_costume(self, costume: object) -> None:
        """Puts on a costume, by its name or by its number from 1."""

    @block(looks.next_costume)
    def next_costume(self) -> None:
        """Puts on the next costume, or the first after the last."""

    @block(looks.switch_backdrop)
    def switch_backdrop(self, backdrop: object) -> None:
        """Changes the stage's picture, by its name or by its number from 1."""

    @block(looks.switch_backdrop_and_wait)
    def switch_backdrop_and_wait(self, backdrop: object) -> None:
        """Changes the stage's picture, and waits for the scripts that this starts."""

    @block(looks.next_backdrop)
    def next_backdrop(self) -> None:
        """Changes to the next backdrop, or the first after the last."""

    @block(looks.change_size)
    def change_size(self, amount: Number) -> None:
        """Grows, or shrinks if the amount is negative."""

    @block(looks.set_size)
    def set_size(self, percent: Number) -> None:
        """Sets the size. 100 is the costume's own."""

    @block(looks.change_effect)
    def change_effect(self, effect: str, amount: Number) -> None:
        """Adds to an effect. See `set_effect` for their names."""

    @block(looks.set_effect)
    def set_effect(self, effect: str, amount: Number) -> None:
        """Sets "color", "fisheye", "whirl", "pixelate", "mosaic", "brightness" or "ghost"."""

    @block(looks.clear_effects)
    def clear_effects(self) -> None:
        """Takes away every effect on its look."""

    @block(looks.show)
    def show(self) -> None:
        """Makes it visible."""

    @block(looks.hide)
    def hide(self) -> None:
        """Makes it invisible. Other sprites cannot touch it then."""

    @block(looks.go_to_layer)
    def go_to_layer(self, layer: str) -> None:
        """Goes to the "front" or the "back" of all the sprites."""

    @block(looks.go_layers)
    def go_layers(self, way: str, layers: Number) -> None:
        """Goes "forward" or "backward" past this many sprites."""

    @reporter(looks.size, set_size, whole=True)
    def size(self) -> float:
        """How big it is. 100 is the costume's own size. It can be set."""

    @block(looks.costume)
    def costume_detail(self, detail: object) -> Any:
        """The "number" or the "name" of its costume."""

    @block(looks.backdrop)
    def backdrop_detail(self, detail: object) -> Any:
        """The "number" or the "name" of the backdrop."""

    # Sound

    @block(sound.start_sound)
    def start_sound(self, sound: object) -> None:
        """Starts one of its sounds, and goes straight on."""

    @block(sound.play_sound_until_done)
    def play_sound_until_done(self, sound: object) -> Slept:
        """Plays one of its sounds, and waits for the end."""

    @block(sound.stop_all_sounds)
    def stop_all_sounds(self) -> None:
        """Stops every sprite's sounds."""

    @block(sound.change_sound_effect)
    def change_sound_effect(self, effect: str, amount: Number) -> Slept:
        """Adds to the "pitch" or the "pan" of its sounds."""

    @block(sound.set_sound_effect)
    def set_sound_effect(self, effect: str, amount: Number) -> Slept:
        """Sets the "pitch" or the "pan" of its sounds."""

    @block(sound.clear_sound_effects)
    def clear_sound_effects(self) -> None:
        """Puts pitch and pan back to 0."""

    @block(sound.change_volume)
    def change_volume(self, amount: Number) -> Slept:
        """Makes its sounds louder, or quieter if the amount is negative."""

    @block(sound.set_volume)
    def set_volume(self, percent: Number) -> Slept:
        """Sets how loud its sounds are, from 0 to 100."""

    @reporter(sound.volume, set_volume, whole=True)
    def volume(self) -> float:
        """How loud its sounds are, from 0 to 100. It can be set."""

    # Events and control

    @block(events.broadcast)
    def broadcast(self, message: object) -> None:
        """Starts every script under `@when_i_receive(message)`."""

    @block(events.broadcast_and_wait)
    def broadcast_and_wait(self, message: object) -> None:
        """Starts every script under `@when_i_receive(message)`, and waits for them to end."""

    @block(control.wait)
    def wait(self, seconds: Number) -> None:
        """Waits, while the other scripts go on."""

    @block(control.stop)
    def stop_chosen(self, what: object) -> None:
        """Stops "all", or the "other scripts in sprite"."""

    @reporter(control.counter)
    def old_counter(self) -> float:
        """The counter of old Scratch projects."""

    @block(control.increment_counter)
    def increment_counter(self) -> None:
        """Adds 1 to the counter of old Scratch projects."""

    @block(control.clear_counter)
    def clear_counter(self) -> None:
        """Puts the counter of old Scratch projects back to 0."""

    # Sensing

    @block(sensing.touching)
    def touching(self, thing: object) -> bool:
        """Whether it touches another sprite or a clone of that, the `EDGE` or the `MOUSE`."""

    @reporter(sensing.touching_edge)
    def touching_edge(self) -> bool:
        """Whether it touches the edge of the stage."""

    @block(sensing.touching_color)
    def touching_color(self, color: object) -> bool:
        """Whether it touches a colour, such as "red", "#ff8800" or (255, 136, 0)."""

    @block(sensing.color_is_touching)
    def color_is_touching(self, own: object, other: object) -> bool:
        """Whether one of its own colours touches the other colour."""

    @block(sensing.distance_to)
    def distance_to(self, thing: object) -> float:
        """How many steps away another sprite, or the `MOUSE`, is."""

    @block(sensing.key_pressed)
    def key_pressed(self, key: object) -> bool:
        """Whether a key is down: a character, "space", "left arrow", "enter" or "any"."""

    @reporter(sensing.mouse_down)
    def mouse_down(self) -> bool:
        """Whether the mouse's button is down."""

    @reporter(sensing.mouse_x, whole=True)
    def mouse_x(self) -> float:
        """How far right the mouse is, from -240 to 240."""

    @reporter(sensing.mouse_y, whole=True)
    def mouse_y(self) -> float:
        """How far up the mouse is, from -180 to 180."""

    @reporter(turbowarp.last_key_pressed)
    def last_key_pressed(self) -> Any:
        """The key that was pressed last."""

    @block(turbowarp.mouse_button_down)
    def mouse_button_down(self, button: Number) -> bool:
        """Whether one of the mouse's buttons is down: 0 is the left, 1 the middle and 2 the right."""

    @block(turbowarp.set_pointer_lock)
    def set_pointer_lock(self, enabled: object) -> None:
        """Lets a click hide the pointer. Then `mouse_x` and `mouse_y` are how far it has moved in this frame."""

    @reporter(turbowarp.pointer_locked)
    def pointer_locked(self) -> bool:
        """Whether the pointer is hidden and held. Esc frees it."""

    @block(sensing.set_drag_mode)
    def set_drag_mode(self, mode: str) -> None:
        """Makes it "draggable" with the mouse, or "not draggable"."""

    @reporter(sensing.timer)
    def timer(self) -> float:
        """The seconds since the green flag, or since `reset_timer`."""

    @block(sensing.reset_timer)
    def reset_timer(self) -> None:
        """Starts the timer from 0 again."""

    @block(sensing.property_of)
    def property_of(self, name: object, owner: object) -> Any:
        """A variable of another sprite, or something such as its "x position"."""

    @block(sensing.current, whole=True)
    def current(self, part: str) -> int:
        """The "year", "month", "date", "dayofweek", "hour", "minute" or "second" now."""

    @reporter(sensing.days_since_2000)
    def days_since_2000(self) -> float:
        """The days since the year 2000 began, with their fraction."""

    @reporter(sensing.loudness)
    def loudness(self) -> float:
        """Always -1, since blockvm uses no microphone."""

    @reporter(sensing.loud)
    def loud(self) -> bool:
        """Always False, since blockvm uses no microphone."""

    @reporter(sensing.online)
    def online(self) -> bool:
        """Always False, since a project reaches no network."""

    @reporter(sensing.username)
    def username(self) -> str:
        """Always empty, as for a visitor who has not signed in."""

    # Monitors

    @block(data.show_variable)
    def show_variable(self, name: str) -> None:
        """Shows a `Variable` on the stage, by its name."""

    @block(data.hide_variable)
    def hide_variable(self, name: str) -> None:
        """Takes a `Variable` off the stage, by its name."""

    @block(data.show_list)
    def show_list(self, name: str) -> None:
        """Shows a `List` on the stage, by its name."""

    @block(data.hide_list)
    def hide_list(self, name: str) -> None:
        """Takes a `List` off the stage, by its name."""

    # Pen

    @block(pen.erase_all)
    def erase_all(self) -> None:
        """Rubs out all that any pen has drawn."""

    @block(pen.stamp)
    def stamp(self) -> None:
        """Prints its costume on the stage."""

    @block(pen.pen_down)
    def pen_down(self) -> None:
        """Makes it draw as it moves."""

    @block(pen.pen_up)
    def pen_up(self) -> None:
        """Stops it drawing."""

    @block(pen.set_pen_color)
    def set_pen_color(self, color: object) -> None:
        """Chooses a colour, such as "red", "#ff8800" or (255, 136, 0)."""

    @block(pen.set_pen_size)
    def set_pen_size(self, size: Number) -> None:
        """Sets how thick the line is."""

    @block(pen.change_pen_size)
    def change_pen_size(self, amount: Number) -> None:
        """Makes the line thicker, or thinner if the amount is negative."""

    @block(pen.set_pen_hue)
    def set_pen_hue(self, amount: Number) -> None:
        """Chooses a colour of the rainbow, from 0 to 100."""

    @block(pen.change_pen_hue)
    def change_pen_hue(self, amount: Number) -> None:
        """Moves the pen's colour along the rainbow."""

    @block(pen.set_pen_saturation)
    def set_pen_saturation(self, amount: Number) -> None:
        """Sets how strong the colour is, from 0 to 100."""

    @block(pen.change_pen_saturation)
    def change_pen_saturation(self, amount: Number) -> None:
        """Makes the colour stronger, or paler if the amount is negative."""

    @block(pen.set_pen_brightness)
    def set_pen_brightness(self, amount: Number) -> None:
        """Sets how bright the colour is, from 0 to 100."""

    @block(pen.change_pen_brightness)
    def change_pen_brightness(self, amount: Number) -> None:
        """Makes the colour brighter, or darker if the amount is negative."""

    @block(pen.set_pen_transparency)
    def set_pen_transparency(self, amount: Number) -> None:
        """Sets how much shows through the line, from 0 to 100."""

    @block(pen.change_pen_transparency)
    def change_pen_transparency(self, amount: Number) -> None:
        """Lets more show through the line, or less if the amount is negative."""

    @block(pen.set_pen)
    def set_pen(self, parameter: object, amount: Number) -> None:
        """Sets the pen's "color", "saturation", "brightness" or "transparency"."""

    @block(pen.change_pen)
    def change_pen(self, parameter: object, amount: Number) -> None:
        """Adds to the pen's "color", "saturation", "brightness" or "transparency"."""

    @block(pen.set_pen_shade)
    def set_pen_shade(self, shade: Number) -> None:
        """Sets Scratch 2's shade, from 0 to 200."""

    @block(pen.change_pen_shade)
    def change_pen_shade(self, amount: Number) -> None:
        """Adds to Scratch 2's shade."""

    @block(pen.set_old_pen_hue)
    def set_old_pen_hue(self, hue: Number) -> None:
        """Sets Scratch 2's colour, from 0 to 200."""

    @block(pen.change_old_pen_hue)
    def change_old_pen_hue(self, amount: Number) -> None:
        """Adds to Scratch 2's colour."""

    # Music

    @block(music.play_note)
    def play_note(self, note: Number, beats: Number) -> None:
        """Plays a note, and waits for it. 60 is middle C."""

    @block(music.play_drum)
    def play_drum(self, drum: Number, beats: Number) -> None:
        """Hits a drum, by its name or its number from 1 to 18, and waits."""

    @block(music.rest)
    def rest(self, beats: Number) -> None:
        """Waits for this many beats."""

    @block(music.set_instrument)
    def set_instrument(self, instrument: Number) -> None:
        """Chooses what plays its notes, by name or by a number from 1 to 21."""

    @block(music.set_tempo)
    def set_tempo(self, beats_a_minute: Number) -> None:
        """Sets how fast the music goes."""

    @block(music.change_tempo)
    def change_tempo(self, amount: Number) -> None:
        """Makes the music faster, or slower if the amount is negative."""

    @reporter(music.tempo, whole=True)
    def tempo(self) -> float:
        """The beats in a minute."""

    @block(music.play_midi_drum)
    def play_midi_drum(self, drum: Number, beats: Number) -> None:
        """Hits a drum by its MIDI number, as old Scratch projects do."""

    @block(music.set_midi_instrument)
    def set_midi_instrument(self, instrument: Number) -> None:
        """Chooses an instrument by its MIDI number, as old Scratch projects do."""

    @block(searches.count_search)
    def count_search(self) -> None:
        """Starts a round of a search that goes on until its time is up. With no window, it moves the clock on."""

    # Finding mistakes

    @block(language.write_log)
    def log(self, message: object) -> None:
        """Shows a value in the terminal and the inspector, with the name of the sprite."""

    @block(language.debug_break)
    def breakpoint(self) -> None:
        """Pauses in the inspector. Without that it does nothing."""
