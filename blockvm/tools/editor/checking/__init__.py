"""Finds every error in a project, and the mistakes that Scratch would pass over in silence."""

from dataclasses import replace
from functools import cache, partial
from pathlib import Path

from blockvm.diagnostics import Diagnostic, Place, ProjectError, unreadable
from blockvm.model import Block, Project
from blockvm.tools.editor.blocks import can_run
from blockvm.tools.editor.checking.connections import unconnected
from blockvm.tools.editor.checking.finding import Finding, Site
from blockvm.tools.editor.checking.slips import slips
from blockvm.tools.editor.memory import Memory
from blockvm.tools.editor.reading import Reading, files_in, is_standard, is_test
from blockvm.tools.formats import load_project
from blockvm.tools.formats.folder import MANIFEST, is_text_project
from blockvm.tools.language.languages import language_of, language_of_project
from blockvm.tools.language.printer import printer_for
from blockvm.translation import language, paragraphs, titled, tr


def check(path: Path) -> list[Diagnostic]:
    """The problems of one project of any kind, with its tests."""
    if not is_text_project(path):
        return _check_scratch_file(path)
    memory = Memory()
    reading = Reading(path, memory=memory)
    problems = problems_of(reading)
    for file in files_in(path, ".blk") if path.is_dir() and reading.documents else ():
        if is_test(file):
            problems += problems_of(Reading(file, memory=memory))
        elif file.parent == path and not reading.errors and not reading.documents_of(file):
            problems += _unused(file, problems)
    return list(dict.fromkeys(problems))


def problems_of(reading: Reading) -> list[Diagnostic]:
    standard = {document.source.file for document in reading.documents if is_standard(document)}
    libraries = {document.source.file for document in reading.documents if document.scope.library}
    sites = _sites(reading.project)
    findings = list(slips(sites, reading.project, is_whole=not reading.errors))
    # What a broken line, or the sprite that would use a lone library, reads and receives is not known.
    if not reading.errors and _starts_by_itself(sites):
        findings += [each for each in unconnected(sites, reading.project) if _file_of(each) not in libraries]
    told = {problem.place[:2] for problem in reading.problems if problem.place}
    languages = {each.source.file: cache(partial(language_of, each, language())) for each in reading.documents}
    warnings = [
        Diagnostic(title, place, hint, "warning").quoting(languages[place.file]())
        for site, title, hint in findings
        if (place := site.block.place) and place.file not in standard and place[:2] not in told and can_run(site.script)
    ]
    return reading.problems + sorted(set(warnings), key=lambda warning: (warning.place or Place(""), warning.title))


def _check_scratch_file(path: Path) -> list[Diagnostic]:
    problems: list[Diagnostic] = []
    try:
        project = load_project(path, problems.append)
    except ProjectError as error:
        return [*error.diagnostics, *problems]
    except OSError as error:
        return [Diagnostic(unreadable(error), Place(str(path)))]
    sites = _sites(project)
    found = [*slips(sites, project, is_whole=True), *unconnected(sites, project)]
    findings = [each for each in found if can_run(each.site.script)]
    blocks = language_of_project(project)
    for site, title, hint in {(each.site.target.name, each.title): each for each in findings}.values():
        block, hat = (_spelt(each, site, project, blocks) for each in (site.block, site.hat))
        where = (
            tr('Look for "{block}".', block=block)
            if site.block is site.hat
            else tr('Look for "{block}" under "{hat}".', block=block, hat=hat)
        )
        place = Place(tr("{file}, in {sprite}", file=path, sprite=site.target.name))
        problems.append(Diagnostic(title, place, paragraphs(where, hint), "warning").quoting(blocks))
    return problems


def _sites(project: Project) -> list[Site]:
    """Loose blocks get no warnings, but what they read and send counts: in Scratch a click runs them."""
    return [
        Site(target, script, block)
        for target in project.targets
        for script in target.scripts
        for top in script.blocks
        for block in top.walk()
    ]


def _starts_by_itself(sites: list[Site]) -> bool:
    waiting = ("procedures_definition", "event_whenbroadcastreceived", "control_start_as_clone")
    return any(site.hat.opcode not in waiting for site in sites) or not any(
        site.hat.opcode == "procedures_definition" for site in sites
    )


def _file_of(finding: Finding) -> str | None:
    return finding.site.block.place.file if finding.site.block.place else None


def _spelt(block: Block, site: Site, project: Project, blocks: str) -> str:
    """A Scratch file has no lines, so a block is pointed out by its words."""
    speller = printer_for(site.target, project, blocks, formulas=False).speller
    speller.scope.enter(site.hat.signature)
    if block.signature and block.opcode == "procedures_definition":
        return speller.definition(replace(block.signature, no_refresh=False)).partition(" ::")[0]
    spelt = speller.reporter(block) if speller.is_reporter(block) else speller.statement(block, block is site.hat)
    return spelt.replace(f" :: {speller.mark('custom')}", "")


def _unused(file: Path, problems: list[Diagnostic]) -> list[Diagnostic]:
    if any(problem.place == Place(str(file)) for problem in problems):
        return []
    hint = tr(
        'For a new sprite, add "{name}:" under "sprites:" in {file}. For a library, write "use [{name}]" in a sprite.',
        name=file.stem,
        file=MANIFEST,
    )
    return [Diagnostic(titled("unused-file", "no sprite uses this file"), Place(str(file)), hint, "warning")]
