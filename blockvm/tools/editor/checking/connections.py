"""Mistakes that lie between scripts: what is sent and never received, or written and never read."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import chain

from blockvm.interpreter.blocks.language import CHANGE_ITEM, LOCAL
from blockvm.interpreter.values import to_text
from blockvm.model import DATA_FIELDS, Block, Project, Target
from blockvm.tools.editor.blocks import can_run
from blockvm.tools.editor.checking.finding import Finding, Site, did_you_mean
from blockvm.translation import titled, tr

_WRITERS = (
    *("data_setvariableto", "data_changevariableby"),
    *("data_addtolist", "data_insertatlist", "data_replaceitemoflist", CHANGE_ITEM),
)
_NEITHER = ("data_hidevariable", "data_hidelist", "data_deleteoflist", "data_deletealloflist")

_ByOpcode = dict[str, list[Site]]
_Datum = tuple[int, str, str]
"""The identity of a variable's or list's owner, the field that names it, and its name."""


def unconnected(sites: list[Site], project: Project) -> Iterator[Finding]:
    by_opcode: _ByOpcode = defaultdict(list)
    for site in sites:
        by_opcode[site.block.opcode].append(site)
    yield from _messages(by_opcode)
    yield from _unread(by_opcode, project)
    yield from _unread_locals(by_opcode)
    yield from _uncloned(by_opcode)


def _messages(by_opcode: _ByOpcode) -> Iterator[Finding]:
    """Scratch matches messages whatever their case."""
    senders = by_opcode["event_broadcast"] + by_opcode["event_broadcastandwait"]
    inputs = [(site, site.block.inputs.get("BROADCAST_INPUT", "")) for site in senders]
    sent = [(site, to_text(message)) for site, message in inputs if not isinstance(message, Block)]
    heard = [(site, site.block.fields.get("BROADCAST_OPTION", "")) for site in by_opcode["event_whenbroadcastreceived"]]
    sent_names, heard_names = ({name.upper(): name for _, name in each} for each in (sent, heard))
    unheard = [sent_names[name] for name in sent_names if name not in heard_names]
    unsent = [heard_names[name] for name in heard_names if name not in sent_names]
    for site, name in sent:
        if name.upper() not in heard_names:
            hint = did_you_mean(
                name, unsent, tr('Start a script with "when I receive [{name} v]", or take this out.', name=name)
            )
            yield Finding(
                site, titled("unreceived-message", 'no script receives the message "{name}"', name=name), hint
            )
    # A message that is worked out while the project runs could be any.
    for site, name in heard if len(sent) == len(senders) else ():
        if name.upper() not in sent_names and len(site.script.blocks) > 1:
            hint = did_you_mean(name, unheard, tr('Put "broadcast [{name} v]" where it should start.', name=name))
            yield Finding(
                site,
                titled("unsent-message", 'nothing broadcasts "{name}", so this script never runs', name=name),
                hint,
            )


def _unread(by_opcode: _ByOpcode, project: Project) -> Iterator[Finding]:
    """To be shown on the stage, or kept in the cloud, counts as being read."""
    sprites = {sprite.name: sprite for sprite in project.sprites}

    def datum(target: Target, field: str, name: str, shared: bool = False) -> _Datum:
        is_own = not shared and name in target.declared(field)
        return id(target if is_own else project.stage), field, name

    read = {datum(project.stage, "VARIABLE", name) for name in project.cloud_variables}
    for monitor in project.monitors:
        if monitor.visible and (field := DATA_FIELDS.get(monitor.opcode)):
            read.add(datum(sprites.get(monitor.sprite or "", project.stage), field, monitor.fields.get(field, "")))
    for name in {site.block.fields.get("PROPERTY", "") for site in by_opcode["sensing_of"]}:
        read.update((id(target), "VARIABLE", name) for target in project.targets)
    written: dict[_Datum, list[Site]] = defaultdict(list)
    for opcode, sites in by_opcode.items():
        for site in sites if opcode not in _NEITHER else ():
            for field in () if site.block.local else site.block.fields.keys() & DATA_FIELDS.values():
                key = datum(site.target, field, site.block.fields[field], site.block.shared)
                if opcode in _WRITERS:
                    written[key] += [site] * (can_run(site.script) and not _leaves_result(site.block))
                else:
                    read.add(key)
    names_read = defaultdict(list)
    for owner, field, name in sorted(read):
        names_read[owner, field].append(name)
    for (owner, field, name), writers in written.items():
        if writers and (owner, field, name) not in read:
            # A name that stands in just one place may be a slip of the finger.
            may_mean = (id(writers[0].target), id(project.stage)) if len(writers) == 1 else ()
            others = chain.from_iterable(names_read[whose, field] for whose in may_mean)
            yield _never_read(writers[0], field.lower(), name, others)


def _leaves_result(block: Block) -> bool:
    """Whether it was typed as a bare call, whose value need not be wanted."""
    call = block.inputs.get("VALUE")
    return isinstance(call, Block) and block.place is not None and call.place == block.place


def _never_read(site: Site, noun: str, name: str, others: Iterable[str]) -> Finding:
    if noun == "list":
        title = titled("unread-list", 'the list "{name}" is changed, but never read', name=name)
        hint = tr('Use it in a script, put it on the stage with "show list [{name} v]", or take it out.', name=name)
    else:
        title = titled("unread-variable", 'the variable "{name}" is changed, but never read', name=name)
        hint = tr('Use it in a script, put it on the stage with "show variable [{name} v]", or take it out.', name=name)
    return Finding(site, title, did_you_mean(name, others, hint))


def _unread_locals(by_opcode: _ByOpcode) -> Iterator[Finding]:
    """A loop's variable is left alone, since the loop needs one anyway."""
    reads = (site for site in by_opcode["data_variable"] if site.block.local)
    settled = {(id(site.script), site.block.fields.get("VARIABLE")) for site in reads}
    for site in by_opcode[LOCAL]:
        if (key := (id(site.script), name := site.block.fields.get("NAME"))) not in settled:
            settled.add(key)
            title = titled("unread-local", 'the local "{name}" is never read', name=name)
            yield Finding(
                site, title, tr("Only the lines below it in this script can see it. Use it there, or take it out.")
            )


def _uncloned(by_opcode: _ByOpcode) -> Iterator[Finding]:
    cloned = set()
    for site in by_opcode["control_create_clone_of"]:
        if isinstance(original := site.block.inputs.get("CLONE_OPTION", ""), Block):
            return
        cloned.add(site.target.name if original == "_myself_" else to_text(original))
    for site in by_opcode["control_start_as_clone"]:
        if site.target.name not in cloned and len(site.script.blocks) > 1:
            title = titled(
                "never-cloned",
                'nothing makes a clone of "{sprite}", so this script never runs',
                sprite=site.target.name,
            )
            yield Finding(site, title, tr('Put "create clone of (myself v)" in another of its scripts.'))
