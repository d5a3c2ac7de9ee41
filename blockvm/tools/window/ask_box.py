"""The box at the foot of the stage in which a question is answered."""

import pygame
from pygame import Event, Rect, Surface

from blockvm.interpreter.runtime.questions import Question, Questions
from blockvm.tools.window.painter import ACCENT, INK, OUTLINE, WHITE, Painter
from blockvm.tools.window.text_field import TextField

TICK = (
    f'<circle cx="12" cy="12" r="12" fill="rgb{ACCENT}"/>'
    '<path d="M7 12.5l3.5 3.5 6.5-7.5" fill="none" stroke="#fff" stroke-width="2.4"/>'
)
SELECTED = (190, 214, 255)
MARGIN = 8
PADDING = 16
FIELD_HEIGHT = 32
TEXT_SIZE = 12
LINE_HEIGHT = 16
PROMPT_LINES = 15
PROMPT_LETTERS = 3000
LETTERS_IN_VIEW = 200
TYPING_EVENTS = (pygame.KEYDOWN, pygame.TEXTINPUT, pygame.TEXTEDITING)


class AskBox:
    def __init__(self, questions: Questions, painter: Painter) -> None:
        self.focused = False
        """Keys go to the box and not to the project."""
        self._questions = questions
        self._question: Question | None = None
        self._field = TextField()
        self._first_shown = 0
        self.place(painter, Rect(), 1.0)

    def place(self, painter: Painter, stage: Rect, density: float) -> None:
        self._painter, self._stage, self._density = painter, stage, density
        inset = MARGIN + PADDING
        self._input = painter.rect(
            inset, painter.stage_height - inset - FIELD_HEIGHT, painter.stage_width - 2 * inset, FIELD_HEIGHT
        )
        self._tick = self._input.move_to(left=self._input.right - self._input.height, width=self._input.height)
        self._line = self._input.move_to(left=self._input.left + painter.pixels(12))
        self._line.width = self._tick.left - self._line.left
        self._frame = Rect()
        self._picture: Surface | None = None

    def update(self) -> bool:
        """Shows the first waiting question, and returns whether the box looks different."""
        question = self._questions.waiting[0] if self._questions.waiting else None
        if question is self._question:
            return question is not None and self._picture is None
        self._question, self._field, self._first_shown = question, TextField(), 0
        self.set_focus(question is not None)
        return True

    def set_focus(self, focused: bool) -> None:
        if focused != self.focused:
            (pygame.key.start_text_input if focused else pygame.key.stop_text_input)()
        self.focused, self._picture = focused, None

    def type(self, event: Event) -> None:
        is_enter = event.type == pygame.KEYDOWN and event.key in (pygame.K_RETURN, pygame.K_KP_ENTER)
        if is_enter and not self._field.composing:
            self._submit()
        else:
            self._field.handle(event)
        self._picture = None

    def click(self, point: tuple[float, float]) -> bool:
        """Takes a point in the stage's pixels, and returns whether it was on the box."""
        if self._question is None:
            return False
        self.set_focus(self._frame.collidepoint(point))
        if self._tick.collidepoint(point):
            self._submit()
        elif self._input.collidepoint(point):
            indexes = range(self._first_shown, min(len(self._field.text), self._first_shown + LETTERS_IN_VIEW) + 1)
            self._field.move_to(min(indexes, key=lambda index: abs(self._x_of(self._field.text, index) - point[0])))
        return self.focused

    def _submit(self) -> None:
        # A second Enter in the same frame must not answer the next question, which has not been shown yet.
        if self._questions.waiting and self._questions.waiting[0] is self._question:
            self._questions.answer(self._field.text)

    def draw(self, stage: Surface) -> None:
        if self._question is not None:
            self._picture = self._picture or self._paint()
            stage.blit(self._picture, self._frame, self._frame)

    def _paint(self) -> Surface:
        painter, width = self._painter, max(self._painter.stage_width - 2 * MARGIN, 4 * PADDING)
        prompt = (self._questions.prompt or "")[:PROMPT_LETTERS]
        # Bold letters are up to a tenth wider.
        lines = painter.wrap(prompt, TEXT_SIZE, (width - 2 * PADDING) / 1.1)[:PROMPT_LINES] if prompt else []
        height = 2 * PADDING + FIELD_HEIGHT + (len(lines) * LINE_HEIGHT + MARGIN if lines else 0)
        top = painter.stage_height - MARGIN - height
        picture, self._frame = (
            painter.new_surface(painter.stage_width, painter.stage_height),
            painter.rect(MARGIN, top, width, height),
        )
        painter.box(picture, self._frame, WHITE, 8, edge=OUTLINE)
        for index, line in enumerate(lines):
            area = painter.rect(MARGIN + PADDING, top + PADDING + index * LINE_HEIGHT - 2, width, LINE_HEIGHT)
            painter.write(picture, line, area, TEXT_SIZE, bold=True)
        painter.box(picture, self._input, WHITE, FIELD_HEIGHT / 2, edge=ACCENT if self.focused else OUTLINE)
        painter.draw_icon(picture, TICK, self._tick.center, FIELD_HEIGHT - 8)
        picture.set_clip(self._line)
        self._paint_text(picture)
        picture.set_clip(None)
        return picture

    def _paint_text(self, picture: Surface) -> None:
        field, painter = self._field, self._painter
        text = field.text[: field.caret] + field.composing + field.text[field.caret :]
        caret = field.caret + len(field.composing)
        self._scroll_to(text, caret)
        row, thin = self._line.inflate(0, -painter.pixels(16)), max(1, painter.pixels(1))

        def span(start: int, end: int) -> Rect:
            left = self._x_of(text, start)
            return Rect(left, row.top, self._x_of(text, end) - left, row.height)

        if field.composing:
            pygame.draw.rect(picture, INK, span(field.caret, caret).move_to(top=row.bottom, height=thin))
        else:
            pygame.draw.rect(picture, SELECTED, span(*field.selection))
        painter.write(picture, text[self._first_shown :][:LETTERS_IN_VIEW], self._line, TEXT_SIZE)
        if self.focused:
            cursor = span(caret, caret).move_to(width=thin)
            pygame.draw.rect(picture, INK, cursor)
            # An input method puts its candidates beside this.
            pygame.key.set_text_input_rect([side / self._density for side in cursor.move(self._stage.topleft)])

    def _scroll_to(self, text: str, caret: int) -> None:
        self._first_shown = max(min(self._first_shown, caret - 1), caret - LETTERS_IN_VIEW, 0)
        while self._first_shown < caret and self._x_of(text, caret) >= self._line.right - self._painter.pixels(2):
            self._first_shown += 1

    def _x_of(self, text: str, index: int) -> int:
        before = text[self._first_shown : index][:LETTERS_IN_VIEW]
        return self._line.left + self._painter.text(before, TEXT_SIZE).get_width()
