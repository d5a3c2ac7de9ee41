"""Finds and plays the tests of a .py file: functions such as `def test_jumping(game):`."""

import ast
import inspect
import re
from collections.abc import Callable
from contextlib import ExitStack, suppress
from pathlib import Path
from traceback import walk_tb

from blockvm.diagnostics import Diagnostic
from blockvm.tools.api.errors import NotFound, place_of_error
from blockvm.tools.api.game import Game
from blockvm.tools.api.hints import explain_error
from blockvm.tools.api.loading import PythonFile
from blockvm.translation import titled, tr

_TEST = re.compile(r"(?:test_|check_|测试_?|检查_?)(.+)")
_PURE_CALLS = ("sprite", "variable", "len", "abs")

Test = Callable[..., object]


def test_functions(file: Path) -> list[tuple[str, Test]]:
    """The file's test functions with their display names, in order."""
    names = PythonFile(file, "tests").run().names
    matches = ((_TEST.fullmatch(name), each) for name, each in names.items() if inspect.isfunction(each))
    return [(found[1].replace("_", " "), function) for found, function in matches if found]


def run_function(test: Test, new_game: Callable[[], Game], strict: bool) -> list[Diagnostic]:
    """Returns the test's failures. If it takes a game, that starts one frame after the green flag."""
    games: list[Game] = []
    failures: list[Diagnostic] = []
    with ExitStack() as stack:
        try:
            if inspect.signature(test).parameters:
                games.append(stack.enter_context(new_game()))
                games[0].step()
            if test(*games) is False:
                failures.append(Diagnostic(titled("test-failed", "the test returned False")))
        except AssertionError as error:
            title = titled("test-failed", "{reason}", reason=str(error) or tr("this is not true"))
            failures.append(Diagnostic(title, place_of_error(error), _values_in(error)))
        except NotFound as error:
            failures.append(Diagnostic(error.title, place_of_error(error), error.hint))
        except Exception as error:
            failures.append(explain_error(error))
    errors = [problem for game in games for problem in game.problems if problem.severity == "error"]
    return errors + failures if failures or strict else []


def _values_in(error: AssertionError) -> str:
    """Describes the sides of a failed comparison, where evaluating them again has no side effects."""
    frame, _ = list(walk_tb(error.__traceback__))[-1]
    place, shown = place_of_error(error), []
    with suppress(Exception):
        match ast.parse(place.text.strip() if place else "").body:
            case [ast.Assert(test=ast.Compare(left=left, comparators=others))]:
                for side in (each for each in (left, *others) if _is_pure(each)):
                    value = eval(source := ast.unparse(side), frame.f_globals, frame.f_locals)
                    shown += [tr("{source} is {value!r:.200}", source=source, value=value)] * (source != repr(value))
    return "\n".join(shown)


def _is_pure(expression: ast.expr) -> bool:
    calls = (ast.unparse(node.func) for node in ast.walk(expression) if isinstance(node, ast.Call))
    return all(call.rpartition(".")[2] in _PURE_CALLS for call in calls)
