"""`blockvm pack`: a project, or blockvm itself, to a program that needs no Python."""

import argparse
import hashlib
import shutil
import sys
from pathlib import Path
from typing import Any

from PIL.Image import Image

from blockvm.diagnostics import harmless, megabytes
from blockvm.interpreter.native.cpython import why_not_native
from blockvm.model import Project
from blockvm.tools import bundled
from blockvm.tools.commands import run_flags, show
from blockvm.tools.formats.input_file import read_events
from blockvm.tools.formats.paths import resolved
from blockvm.tools.formats.saving import staging_in
from blockvm.tools.packing import destination, fonts, icons, layout, licences, speed_probe
from blockvm.tools.packing.freezing import Needs, check_packager, freeze
from blockvm.tools.packing.sources import Sources, find_sources
from blockvm.translation import tr


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "project", nargs="?", metavar="PROJECT", help=tr("an .sb3, .sb2, .blk or .py file, a folder, or a bundled name")
    )
    add("out", type=Path, nargs="?", metavar="OUT", help=tr("the folder or .zip to write"))
    add("--tools", action="store_true", help=tr("pack blockvm itself, and no project"))
    add("--name", help=tr("the name of the program and its window (default: the project's)"))
    add("--icon", type=Path, metavar="FILE", help=tr("a picture for its icon (default: one from the project)"))
    include = tr("a further file or folder that a Python program uses")
    add("--include", type=Path, action="append", default=[], metavar="PATH", help=include)
    machine_code = tr("faster, and larger (default: if the project is slow without it)")
    add("--machine-code", action=argparse.BooleanOptionalAction, help=machine_code)
    add("--force", action="store_true", help=tr("replace what was packed there before"))
    run_flags.add_arguments(parser)


def main(options: argparse.Namespace) -> int:
    _check(options)
    sources = None if options.tools else _sources(options)
    name = options.name or (sources and sources.name) or layout.TOOLS
    settings = layout.Settings(name, flags=_flags(options), language=options.language)
    program, out = destination.program_name(settings.name), resolved(options.out)
    if refusal := destination.refusal(options.out, program, options.force, sources.files if sources else set()):
        options.refuse(harmless(refusal))
    check_packager()
    icon = _icon(options, sources)
    print(harmless(tr('Packing "{name}". This takes a minute or so.', name=settings.name)), flush=True)
    needs = Needs(options.tools, _wants_machine_code(options, sources), sources.modules if sources else None)
    with staging_in(out if out.is_dir() else out.parent) as staging:
        made = staging / program.removesuffix(layout.SUFFIX)
        freeze(made, program, needs, icon)
        icon.save(made / layout.INTERNAL / layout.ICON)
        if sources:
            _add_game(made, sources, settings, options.input)
        if sources and not needs.machine_code:
            settings.flags["engine"] = "python"
        settings.digest = destination.digest(made / layout.INTERNAL / layout.GAME)
        settings.write(made / layout.INTERNAL)
        size = sum(path.lstat().st_size for path in made.rglob("*"))
        destination.place(made, out, program)
    _print_summary(options.out, program, out.stat().st_size if destination.is_zip(out) else size, needs)
    return 0


def _check(options: argparse.Namespace) -> None:
    if options.tools and options.project and not options.out:
        options.project, options.out = None, Path(options.project)
    if not options.out or bool(options.project) == options.tools:
        options.refuse(tr("Give a project, or --tools, and then a folder or a .zip to write."))
    if options.tools and (options.include or _flags(options)):
        options.refuse(tr("--tools has no project, so it cannot go with the flags for playing one"))
    run_flags.check_flags(options)
    if options.machine_code is (options.engine == "python") and options.engine != "auto":
        flag = "--machine-code" if options.machine_code else "--no-machine-code"
        options.refuse(tr("{flag} cannot go with --engine {engine}", flag=flag, engine=options.engine))
    if options.machine_code and (reason := why_not_native()):
        options.refuse(reason)
    if options.input:
        read_events(options.input)


def _flags(options: argparse.Namespace) -> dict[str, Any]:
    parser = argparse.ArgumentParser()
    run_flags.add_arguments(parser)
    usual = vars(parser.parse_args([]))
    return {flag: value for flag in usual if (value := getattr(options, flag)) != usual[flag]}


def _sources(options: argparse.Namespace) -> Sources:
    sources = find_sources(bundled.find_project(options.project), show)
    for path in options.include:
        sources.add(path if path.exists() else sources.root / path)
    return sources


def _icon(options: argparse.Namespace, sources: Sources | None) -> Image:
    if options.icon:
        return icons.from_file(options.icon)
    return icons.from_project(sources.project) if sources else icons.default()


def _wants_machine_code(options: argparse.Namespace, sources: Sources | None) -> bool:
    if options.machine_code is not None or options.engine != "auto":
        return bool(options.machine_code or options.engine == "native")
    if why_not_native() or not sources:
        return not why_not_native()
    # In a Python program machine code only draws, and a probe would run the program with all its side effects.
    return sources.modules is None and speed_probe.needs_machine_code(
        sources.project, options.fps, lambda project: run_flags.with_flags(project, options)
    )


def _add_game(made: Path, sources: Sources, settings: layout.Settings, input_file: Path | None) -> None:
    internal, project = made / layout.INTERNAL, sources.project
    settings.project = sources.copy_to(internal / layout.GAME).relative_to(internal / layout.GAME).as_posix()
    settings.saves = _saves_name(project) if project.saved_variables() else ""
    if input_file:
        settings.flags["input"] = layout.INPUT
        shutil.copyfile(input_file, internal / layout.INPUT)
    if sources.modules is None and not settings.flags.get("inspect") and (letters := fonts.letters_of(project)):
        fonts.trim(internal, letters | set(settings.name))
    licences.add_own(made / layout.LICENCES, settings.name, sources.own_licences())


def _saves_name(project: Project) -> str:
    """The name of the save file. It stays the same when the program is moved, or the project is packed again."""
    place = resolved(project.path or Path())
    owner = ascii((project.name, "" if place.is_relative_to(bundled.PROJECTS) else str(place)))
    return f"packed-{hashlib.sha256(owner.encode()).hexdigest()[:16]}.json"


def _print_summary(out: Path, program: str, size: int, needs: Needs) -> None:
    system = {"win32": "Windows", "darwin": "macOS"}.get(sys.platform, "Linux")
    words = tr('Wrote "{out}" ({size}), for {system}.', out=out, size=megabytes(size), system=system)
    if needs.machine_code:
        engine = tr("It has machine code, for speed. With --no-machine-code it would be smaller.")
    else:
        engine = tr("It has no machine code. If it is slow, pack it with --machine-code.")
    if destination.is_zip(out):
        advice = tr('Extract all of it, and then start "{program}".', program=program)
    else:
        advice = tr('Hand on the whole folder, and start "{program}" in it.', program=program)
    print(*map(harmless, (words, advice, engine)), sep="\n")
