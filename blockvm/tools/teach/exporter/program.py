"""Writes the files of the program: main.py, and a package with a module and the assets of each sprite."""

import json
import re
from collections.abc import Iterable
from dataclasses import replace
from math import isfinite

from blockvm import model
from blockvm.interpreter.compiler import ir
from blockvm.interpreter.values import to_value
from blockvm.stage.audio.speaker import Speaker
from blockvm.tools.formats.assets import measure
from blockvm.tools.formats.conventions import plain_number
from blockvm.tools.formats.file_names import FileNames
from blockvm.tools.formats.saving import NewFiles
from blockvm.tools.teach.exporter.classes import ClassWriter
from blockvm.tools.teach.exporter.code import Code
from blockvm.tools.teach.exporter.export import Export
from blockvm.tools.teach.exporter.expressions import Expressions
from blockvm.tools.teach.exporter.layout import INDENT, Line, source_of, text_of, verbatim
from blockvm.tools.teach.exporter.members import IMPORTED
from blockvm.tools.teach.exporter.text import (
    Namespace,
    comment_lines,
    docstring,
    identifier,
    quoted,
    without_drag_decimals,
)
from blockvm.translation import tr

PACKAGE = "my_sprites"
MAX_INLINE_ITEMS = 200
IMPORT_WIDTH = 88
BLANK_LINE = verbatim([""])


def program_files(export: Export) -> dict[str, bytes]:
    files = NewFiles()
    taken = [*IMPORTED, *export.constants.names.values()]
    classes, modules = Namespace(taken), Namespace(["con", "prn", "aux", "nul", *_numbered("com", "lpt")])
    written: list[Module] = []
    for writer in export.classes:
        source = writer.target.source
        wanted = "GameStage" if source.is_stage else _class_name(source.name)
        name = classes.claim(f"My{wanted}" if wanted in IMPORTED else wanted)
        stem = modules.claim("stage" if source.is_stage else identifier(source.name.casefold(), "sprite").lower())
        written.append(Module(writer, name, stem, files, written[0] if written else None))
    for module in written:
        files.add(f"{PACKAGE}/{module.stem}.py", source_of(module.lines()).encode())
    files.add("main.py", source_of(_main(export.project, written)).encode())
    return files.contents


class Module:
    def __init__(self, writer: ClassWriter, name: str, stem: str, files: NewFiles, stage: "Module | None") -> None:
        self.writer, self.name, self.stem, self.stage = writer, name, stem, stage
        self.source = writer.target.source
        self._files = files
        self._expressions = Expressions(writer, {})
        self._stems = {folder: FileNames() for folder in ("costumes", "sounds", "lists")}

    def lines(self) -> list[Line]:
        source, comments = self.source, self.writer.export.comments
        shares = self.stage and self.stage.writer.members.of
        target, mentioned = self.writer.target, self.writer.export.mentioned
        gone = mentioned | self.writer.export.idioms.locals
        unused = [self._variable(each) for each in target.variables.values() if each not in gone]
        unused += [self._list(each) for each in target.lists.values() if each not in mentioned]
        groups = [
            [Line(f"stage: {self.stage.name}")] if self.stage and shares else [],
            self._assets("costumes", list(map(self._costume, source.costumes))),
            self._assets("sounds", list(map(self._sound, source.sounds))),
            [self._variable(each) for each in target.variables.values() if each in mentioned],
            [self._list(each) for each in target.lists.values() if each in mentioned],
            verbatim(["# " + tr("No script here uses these.")]) + unused if unused and self.writer.methods else unused,
        ]
        library = None
        for method in self.writer.methods:
            if (file := comments.library_of(method.procedure.source)) and file != library:
                groups.append(verbatim(comment_lines("\n\n".join(comments.on_libraries[file]))))
            library = file
            groups.append(method.lines)
        head = Line(f"class {self.name}({self._bases()}):", body=_spaced(groups) or [Line("pass")])
        title = (
            tr("The stage, and what all sprites share.")
            if source.is_stage
            else tr("The sprite {source}.", source=source.name)
        )
        constants, owners = self.writer.constants, self.writer.export.constants.owners
        definitions = [line for each, line in self.writer.constant_lines.items() if owners[each] is target]
        borrowed = [name for each, name in constants.items() if owners[each] is not target]
        borrowed += [self.stage.name] if self.stage and shares else []
        # Some imports were requested for alternatives that were then discarded.
        words = set(re.findall(r"(?<![.\w])\w+", text_of([*definitions, head])))
        preface = [
            verbatim(docstring("\n\n".join([title, *filter(str.strip, comments.on_sprites[id(source)])]))),
            verbatim(["import math"] * (self.writer.uses_math and "math" in words)),
            _import("blockvm", self.writer.imports & words),
            _import(f".{self.stage.stem}", borrowed) if self.stage and borrowed else [],
            definitions,
        ]
        return [*_spaced(preface), *BLANK_LINE, *BLANK_LINE, head]

    def locals(self) -> list[tuple[str | None, str]]:
        """The variables that became locals, as (sprite, name) pairs to match against monitors."""
        variables = self.writer.export.idioms.locals.intersection(self.writer.target.variables.values())
        return [(None if each.shared else self.source.name, each.name) for each in variables]

    def _bases(self) -> str:
        source = self.source
        settings = {} if source.is_stage or source.name == self.name else {"name": source.name}
        keys = model.STAGE_SETTINGS if source.is_stage else model.SPRITE_SETTINGS
        changed = model.changed_settings(source, model.Target(""), keys)
        changed = {key: self._tidy(value) for key, value in changed.items()}
        worn = {"costume_number": source.costume + 1} if source.costume else {}
        base = self._expressions.imported("Stage" if source.is_stage else "Sprite").text
        return ", ".join([base, *_keywords(settings | changed | worn)])

    def _tidy(self, value: object) -> object:
        return without_drag_decimals(value) if self.writer.export.plain and type(value) is float else value

    def _save(self, folder: str, name: str, extension: str, data: bytes) -> tuple[str, dict[str, object]]:
        """Returns the quoted path, and a `name` keyword if the file's name differs."""
        stem = self._stems[folder].stem(name)
        path = f"{folder}/{self.stem}/{stem}.{extension}"
        self._files.add(f"{PACKAGE}/{path}", data)
        return quoted(path), {} if stem == name else {"name": name}

    def _assets(self, attribute: str, items: list[str]) -> list[Line]:
        if not items:
            return []
        return [Line(f"{attribute} = (", body=[Line(f"{item},") for item in items], verbatim=True), *verbatim([")"])]

    def _costume(self, costume: model.Costume) -> str:
        path, settings = self._save("costumes", costume.name, costume.extension, costume.data)
        settings |= {"center": tuple(map(self._tidy, costume.center))} if costume.center else {}
        settings |= {"resolution": costume.resolution} if costume.resolution != 1 else {}
        return self._expressions.imported("Costume", *map(Code, (path, *_keywords(settings)))).text

    def _sound(self, sound: model.Sound) -> str:
        path, settings = self._save("sounds", sound.name, sound.extension, sound.data)
        measure(measured := replace(sound, rate=None, sample_count=None))
        if Speaker().seconds(measured) != Speaker().seconds(sound):
            settings |= {"samples": sound.sample_count or 0, "rate": sound.rate or 0}
        return self._expressions.imported("Sound", *map(Code, (path, *_keywords(settings)))).text

    def _variable(self, variable: ir.Variable) -> Line:
        export = self.writer.export
        start = export.uses.literal(to_value(self.source.variables[variable.name]), export.uses.of[variable])
        # If scripts set the variable, a long fraction is only left over from the last run.
        start = self._tidy(start) if export.uses.inflows.get(variable) and len(str(start)) > 12 else start
        return self._declaration("Variable", variable, [self._expressions.literal(start)])

    def _list(self, items: ir.List) -> Line:
        uses, saved = self.writer.export.uses, self.source.lists[items.name]
        texts = {text: uses.starting_item(text, items) for text in set(saved) if type(text) is str}
        values = [texts[item] if type(item) is str else uses.starting_item(item, items) for item in saved]
        if len(values) <= MAX_INLINE_ITEMS:
            listed = ", ".join(self._expressions.literal(value).text for value in values)
            return self._declaration("List", items, [Code(f"[{listed}]")] if values else [])
        data = json.dumps(values, ensure_ascii=False, indent=0).encode("utf-8", "backslashreplace")
        path, _ = self._save("lists", items.name, "json", data)
        return self._declaration("List", items, [self._expressions.imported("read_items", Code(path))])

    def _declaration(self, kind: str, holder: ir.Variable | ir.List, start: list[Code]) -> Line:
        attribute = self.writer.members.of[holder]
        arguments = [each.text for each in start] + (
            [] if attribute == holder.name else _keywords({"name": holder.name})
        )
        comment = self.writer.export.comments.on_names.get((id(self.source), kind.lower(), holder.name), "")
        kind = f"Scratch{kind}" if holder in self.writer.export.facts.scratch_typed else kind
        return Line(f"{attribute} = {self._expressions.imported(kind).text}({', '.join(arguments)})", comment=comment)


def _main(project: model.Project, modules: list[Module]) -> list[Line]:
    stage, *sprites = modules
    lost = {key for module in modules for key in module.locals()}
    kept = (each for each in project.monitors if (each.sprite, each.fields.get("VARIABLE")) not in lost)
    monitors = [_monitor(monitor) for monitor in kept if _has_subject(monitor, project)]
    settings = model.changed_settings(project, model.Project(), (*model.TURBOWARP_SETTINGS, "tempo"))
    arguments = [Line(f"{stage.name},")]
    arguments += [Line(f"{each.name},") for each in sorted(sprites, key=lambda module: module.source.layer)]
    if sprites[1:]:
        arguments[1].comment = tr("the sprites, from back to front")
    if monitors:
        arguments += [
            Line("monitors=[", body=[Line(f"{each},") for each in monitors], verbatim=True),
            *verbatim(["],"]),
        ]
    arguments += [Line(f"{each},") for each in _keywords({"title": project.name} | settings)]
    if project.cloud_variables:
        arguments.append(Line(f"cloud_variables=[{', '.join(map(quoted, project.cloud_variables))}],"))
    ordered = sorted(modules, key=lambda module: _natural(module.stem))
    return _spaced(
        [
            verbatim(docstring(tr("Plays the project. Try: python main.py --help"))),
            _import("blockvm", ["play", "Monitor"] if monitors else ["play"]),
            verbatim(["# isort: split"]),
            [line for module in ordered for line in _import(f"{PACKAGE}.{module.stem}", [module.name])],
            [Line('if __name__ == "__main__":', body=[Line("play(", body=arguments), *verbatim([")"])])],
        ]
    )


def _has_subject(monitor: model.Monitor, project: model.Project) -> bool:
    if (field := model.DATA_FIELDS.get(monitor.opcode)) is None:
        return True
    owners = [project.stage, *(sprite for sprite in project.sprites if sprite.name == monitor.sprite)]
    return any(monitor.fields.get(field) in each.declared(field) for each in owners)


def _monitor(monitor: model.Monitor) -> str:
    if field := model.DATA_FIELDS.get(monitor.opcode):
        settings: dict[str, object] = {field.lower(): monitor.fields[field]}
    else:
        settings = {"block": monitor.opcode} | ({"fields": monitor.fields} if monitor.fields else {})
    keys = ("sprite", *(() if "list" in settings else ("mode",)), "visible", "x", "y", "width", "height")
    keys += ("slider_min", "slider_max", "whole_steps") if monitor.mode == "slider" else ()
    settings |= model.changed_settings(monitor, model.Monitor(""), keys)
    return f"Monitor({', '.join(_keywords(settings))})"


def _keywords(settings: dict[str, object]) -> list[str]:
    return [f"{key}={_setting(value)}" for key, value in settings.items()]


def _setting(value: object) -> str:
    match value:
        case str():
            return quoted(value)
        case tuple():
            return f"({', '.join(map(_setting, value))})"
        case dict():
            return f"{{{', '.join(f'{quoted(key)}: {quoted(text)}' for key, text in value.items())}}}"
        case float():
            return repr(plain_number(value)) if isfinite(value) else f'float("{value}")'
    assert isinstance(value, int)
    return repr(value)


def _import(module: str, names: Iterable[str]) -> list[Line]:
    """Uses isort's order and layout."""
    ordered = sorted(names, key=lambda name: (not name.isupper(), name[0].islower(), _natural(name)))
    if len((line := f"from {module} import {', '.join(ordered)}").encode()) <= IMPORT_WIDTH:
        return verbatim([line])
    return verbatim([f"from {module} import (", *(f"{INDENT}{name}," for name in ordered), ")"])


def _natural(name: str) -> str:
    """Sorts sprite2 before sprite10."""
    return re.sub(
        "[1-9][0-9]*|0[0-9]*",
        lambda found: found[0] if found[0][0] == "0" else f"1{len(found[0]):02}{found[0]}",
        name.lower(),
    )


def _class_name(name: str) -> str:
    words = identifier(name, "Sprite").split("_")
    return identifier("".join(word[:1].upper() + word[1:] for word in words), "Sprite")


def _numbered(*prefixes: str) -> list[str]:
    return [f"{prefix}{digit}" for prefix in prefixes for digit in range(10)]


def _spaced(groups: list[list[Line]]) -> list[Line]:
    return [line for group in groups if group for line in (*BLANK_LINE, *group)][1:]
