"""Reads project.yaml: everything about a project but what its scripts say."""

import re
from collections.abc import Callable
from pathlib import Path, PureWindowsPath

import yaml

from blockvm import limits
from blockvm.diagnostics import Diagnostic, Place, ProjectError, suggestion
from blockvm.model import (
    DATA_FIELDS,
    MONITOR_MODES,
    PROJECT_SETTINGS,
    SPRITE_SETTINGS,
    STAGE_HEIGHT,
    STAGE_SETTINGS,
    STAGE_WIDTH,
    Costume,
    Literal,
    Monitor,
    Project,
    Sound,
    Target,
)
from blockvm.tools import gallery
from blockvm.tools.formats.assets import ASSET_ID, EXTENSION, default_backdrop, default_costume, measure
from blockvm.tools.formats.files import Files
from blockvm.tools.formats.folder import schema
from blockvm.tools.formats.folder.patterns import expanded, is_pattern
from blockvm.tools.formats.yaml_file import Settings, YamlFile, setting_name
from blockvm.tools.language import Source
from blockvm.translation import titled, tr, tr_noop

_PROJECT_KEYS = ("format", "name", *PROJECT_SETTINGS, "cloud_variables", "stage", "sprites", "monitors")
_NOT_SHARED = {
    "variable": tr_noop('there is no shared variable called "{name}"'),
    "list": tr_noop('there is no shared list called "{name}"'),
}
_NOT_OWNED = {
    "variable": tr_noop('"{sprite}" has no variable called "{name}"'),
    "list": tr_noop('"{sprite}" has no list called "{name}"'),
}
_NO_NUMBER = {
    "costume": tr_noop("there is no costume number {number:g}"),
    "backdrop": tr_noop("there is no backdrop number {number:g}"),
}
_NO_NAME = {
    "costume": tr_noop('there is no costume called "{name}"'),
    "backdrop": tr_noop('there is no backdrop called "{name}"'),
}
_RANGES = (
    ("frame_rate", limits.FRAME_RATE, 30),
    ("stage_width", limits.STAGE_SIDE, STAGE_WIDTH),
    ("stage_height", limits.STAGE_SIDE, STAGE_HEIGHT),
)
_MONITOR_SUBJECTS = (*schema.DATA_MONITORS, "reporter", "opcode")
_MONITOR_KEYS = (*_MONITOR_SUBJECTS, "fields", "sprite", "mode", *schema.MONITOR_SETTINGS)


class Manifest:
    """Fills `project` from a project.yaml. Its mistakes gather in `document.errors`."""

    def __init__(
        self, document: YamlFile, files: Files, project: Project, read_list: Callable[[Source], list[Literal]]
    ) -> None:
        self.document = document
        self.scripts: list[tuple[Target, Path | None]] = []
        self.target_settings: dict[str | None, Settings] = {}
        """Those of each sprite by its name, and of the stage under None."""
        self.matched: dict[yaml.Node, list[yaml.Node]] = {}
        """For each item that has a pattern, an item for each file that it matches."""
        self.patterns: list[str] = []
        self._files = files
        self._read_list = read_list
        self._project = project
        self._monitor_settings: list[Settings] = []
        self.settings = settings = Settings(document, document.root, tr("a project"), _PROJECT_KEYS)
        self._check_format(settings)
        project.name = settings.text("name", project.name)
        _read_settings(project, settings, PROJECT_SETTINGS)
        for key, most, usual in _RANGES:
            if not 1 <= getattr(project, key) <= most:
                settings.error(
                    key,
                    titled("out-of-range", '"{key}" should be from 1 to {most}', key=key, most=most),
                    tr("Scratch's is {usual}.", usual=usual),
                )
                setattr(project, key, usual)
        project.stage_width, project.stage_height = round(project.stage_width), round(project.stage_height)
        if project.tempo <= 0:
            settings.error("tempo", titled("out-of-range", '"tempo" should be more than 0'), "Scratch's is 60.")
        names = [document.text(node, tr("a variable's name")) for node in settings.items("cloud_variables")]
        project.cloud_variables = [name for name in names if name is not None]
        self._read_target(project.stage, settings.get("stage"), tr("the stage"))
        for name, (_, node) in settings.pairs("sprites").items():
            project.sprites.append(Target(name, layer=len(project.sprites) + 1))
            self._read_target(project.sprites[-1], node, tr("a sprite"))
        self._sprites = {sprite.name: sprite for sprite in project.sprites}
        for node in settings.items("monitors"):
            self._read_monitor(Settings(document, node, tr("a monitor"), _MONITOR_KEYS))

    def check_names(self) -> None:
        """Checks the variables and lists that it names, which exist only once the scripts have been read."""
        stage = self._project.stage
        for monitor, settings in zip(self._project.monitors, self._monitor_settings, strict=True):
            if field := DATA_FIELDS.get(monitor.opcode):
                owner = stage if monitor.sprite is None else self._sprites[monitor.sprite]
                if monitor.fields.get(field) not in owner.declared(field):
                    self._no_such_data(monitor.fields.get(field, ""), field, owner, settings)
        for name in self._project.cloud_variables:
            if name not in stage.variables:
                title = titled("unknown-variable", 'there is no shared variable called "{name}"', name=name)
                self.settings.error("cloud_variables", title, suggestion(name, stage.variables))

    def _no_such_data(self, name: str, field: str, owner: Target, settings: Settings) -> None:
        noun = field.lower()
        holder = next((target for target in self._project.targets if name in target.declared(field)), None)
        if holder is None:
            hint = suggestion(name, owner.declared(field)) or tr(
                "Declare it in a script: {line}", line=f"shared {noun} [{name} v]"
            )
        else:
            hint = (
                tr('It is shared, so take out "sprite".')
                if holder.is_stage
                else tr('Write "sprite: {sprite}".', sprite=holder.name)
            )
        message = _NOT_SHARED[noun] if owner.is_stage else _NOT_OWNED[noun]
        settings.error(noun, titled("unknown-" + noun, message, sprite=owner.name, name=name), hint)

    def _check_format(self, settings: Settings) -> None:
        version = settings.number("format", schema.FORMAT)
        if version != schema.FORMAT:
            title = titled(
                "unknown-format",
                "this project is in format {version:g}, and this blockvm reads format {format}",
                version=version,
                format=schema.FORMAT,
            )
            hint = (
                tr("Install a newer blockvm.")
                if version > schema.FORMAT
                else tr('Write "format: {format}".', format=schema.FORMAT)
            )
            raise ProjectError(Diagnostic(title, self.document.place(settings.get("format")), hint))

    def _read_target(self, target: Target, node: yaml.Node | None, what: str) -> None:
        word = schema.costume_word(target.is_stage)
        plain = STAGE_SETTINGS if target.is_stage else SPRITE_SETTINGS
        keys = ("script", *plain, *(() if target.is_stage else ("layer",)))
        settings = Settings(self.document, node, what, (*keys, word, f"{word}_number", f"{word}s", "sounds", "lists"))
        self.target_settings[None if target.is_stage else target.name] = settings
        _read_settings(target, settings, plain)
        target.layer = int(settings.number("layer", target.layer))
        with self.document.collecting():
            self.scripts.append((target, self._find_script(target, settings)))
        target.costumes = [self._costume(item, word) for item in self._asset_nodes(settings, f"{word}s")]
        target.costumes = target.costumes or [default_backdrop() if target.is_stage else default_costume()]
        target.costume = _current_costume(target, settings, word)
        target.sounds = [self._sound(item) for item in self._asset_nodes(settings, "sounds")]
        for name, (_, file) in settings.pairs("lists").items():
            target.lists[name] = []
            with self.document.collecting():
                if path := self._file(file):
                    target.lists[name] = self._read_list(self._files.read_text(path))

    def _asset_nodes(self, settings: Settings, key: str) -> list[yaml.Node]:
        nodes: list[yaml.Node] = []
        for item in settings.items(key):
            pairs = item.value if isinstance(item, yaml.MappingNode) else []
            file = next((value for name, value in pairs if setting_name(str(name.value)) == "file"), item)
            if not (isinstance(file, yaml.ScalarNode) and is_pattern(file.value)):
                nodes.append(item)
                continue
            self.patterns.append(file.value)
            self.matched[item] = []
            with self.document.collecting():
                for name in expanded(file.value, self._files, self.document.place(file)):
                    named = yaml.ScalarNode(file.tag, name, file.start_mark, file.end_mark, file.style)
                    row = [(key, named if value is file else value) for key, value in pairs]
                    mapping = yaml.MappingNode(item.tag, row, item.start_mark, item.end_mark)
                    self.matched[item].append(mapping if row else named)
                if not self.matched[item]:
                    self._file(file)
            nodes += self.matched[item]
        return nodes

    def _find_script(self, target: Target, settings: Settings) -> Path | None:
        if node := settings.get("script"):
            return self._file(node)
        # A sprite's name is free text, which must not be taken for a path.
        if re.search(r"[/\\:]", target.name):
            return None
        name = f"{target.name}.blk"
        if not (path := self._files.find(name)):
            for misnamed in filter(None, (self._files.find(name + ending) for ending in (".txt", ".blk"))):
                title = titled(
                    "double-extension",
                    'this file\'s name has an ending too many, so "{sprite}" has no script',
                    sprite=target.name,
                )
                hint = tr('Rename it to "{name}". In Notepad, choose "All files" as the type when you save.', name=name)
                raise ProjectError(Diagnostic(title, Place(str(misnamed)), hint))
        return path

    def _file(self, node: yaml.Node) -> Path | None:
        name = self.document.text(node, "a file's name")
        return None if name is None else self._files.require(name, self.document.place(node))

    def _costume(self, node: yaml.Node, word: str) -> Costume:
        costume = Costume("", b"", "png")
        what = tr("a costume") if word == "costume" else tr("a backdrop")
        settings = self._read_asset(costume, node, what, ("center", "resolution"))
        costume.resolution = float(settings.choice("resolution", ("1", "2"), "1"))
        if center := settings.get("center"):
            if isinstance(center, yaml.SequenceNode) and len(center.value) == 2:
                x, y = (self.document.number(item, '"center"') or 0.0 for item in center.value)
                costume.center = x, y
            else:
                settings.error(
                    "center",
                    titled("bad-center", '"center" should be two numbers'),
                    tr("Write it as [48, 50], with a plain comma."),
                )
        return costume

    def _sound(self, node: yaml.Node) -> Sound:
        sound = Sound("", b"", "wav")
        self._read_asset(sound, node, tr("a sound"), ())
        measure(sound)
        return sound

    def _read_asset(self, asset: Costume | Sound, node: yaml.Node, what: str, keys: tuple[str, ...]) -> Settings:
        is_short = isinstance(node, yaml.ScalarNode)
        settings = Settings(self.document, None if is_short else node, what, ("file", "name", *keys, "missing"))
        file = node if is_short else settings.get("file")
        spelling = PureWindowsPath(file.value if isinstance(file, yaml.ScalarNode) else settings.text("missing", ""))
        asset.name, asset.place = settings.text("name", spelling.stem), self.document.place(node)
        if re.fullmatch(EXTENSION, spelling.suffix[1:]):
            asset.extension = spelling.suffix[1:].lower()
        if built_in := self._built_in(asset, file):
            asset.data, asset.extension = built_in.read_bytes(), built_in.suffix[1:]
        elif file is not None:
            with self.document.collecting():
                if path := self._file(file):
                    asset.data = self._files.read_bytes(path)
        elif re.fullmatch(ASSET_ID, spelling.stem):
            asset.missing_id = spelling.stem
        else:
            self.document.error(
                node,
                titled("asset-without-file", "{what} needs a file", what=what),
                tr('Add a line such as "file: cat.{extension}".', extension=asset.extension),
            )
        return settings

    def _built_in(self, asset: Costume | Sound, name: yaml.Node | None) -> Path | None:
        """The gallery's file of that name, unless the project has one itself."""
        kind = "costume" if isinstance(asset, Costume) else "sound"
        path = gallery.find(kind, name.value) if isinstance(name, yaml.ScalarNode) else None
        return path if path and name and not self._files.find(name.value) else None

    def _read_monitor(self, settings: Settings) -> None:
        subjects = [key for key in _MONITOR_SUBJECTS if settings.get(key)]
        if len(subjects) != 1:
            hint = tr('Give it one of "variable: NAME", "list: NAME" and "reporter: timer".')
            self.document.error(settings.node, titled("bad-monitor", "a monitor should show one thing"), hint)
            return
        monitor = self._monitor_of(subjects[0], settings)
        _read_settings(monitor, settings, schema.MONITOR_SETTINGS)
        monitor.mode = settings.choice("mode", MONITOR_MODES, schema.usual_mode(monitor.opcode))
        monitor.sprite = settings.text("sprite", None)
        if monitor.sprite is not None and monitor.sprite not in self._sprites:
            title = titled("unknown-sprite", 'there is no sprite called "{name}"', name=monitor.sprite)
            settings.error("sprite", title, suggestion(monitor.sprite, self._sprites))
            return
        is_of_sprite = (monitor.opcode, monitor.fields) in schema.SPRITE_REPORTERS.values()
        if subjects == ["reporter"] and is_of_sprite and monitor.sprite is None:
            settings.error(
                "reporter",
                titled("bad-monitor", "this monitor does not say which sprite it is about"),
                tr('Add "sprite: NAME".'),
            )
        self._project.monitors.append(monitor)
        self._monitor_settings.append(settings)

    def _monitor_of(self, subject: str, settings: Settings) -> Monitor:
        if opcode := schema.DATA_MONITORS.get(subject):
            return Monitor(opcode, {DATA_FIELDS[opcode]: settings.text(subject, "")})
        if subject == "reporter":
            opcode, fields = schema.REPORTERS[settings.choice("reporter", schema.REPORTERS, "timer")]
            return Monitor(opcode, dict(fields))
        fields = {
            name: self.document.text(node, "a field") or "" for name, (_, node) in settings.pairs("fields").items()
        }
        return Monitor(settings.text("opcode", ""), fields)


def _read_settings(subject: object, settings: Settings, keys: tuple[str, ...]) -> None:
    for key in keys:
        default = getattr(subject, key)
        if key in schema.CHOICES:
            setattr(subject, key, settings.choice(key, schema.CHOICES[key], default))
        else:
            setattr(subject, key, (settings.flag if isinstance(default, bool) else settings.number)(key, default))


def _current_costume(target: Target, settings: Settings, word: str) -> int:
    names = [costume.name for costume in target.costumes]
    number = settings.number(f"{word}_number", 1.0)
    if number not in range(1, len(names) + 1):
        title = titled("unknown-" + word, _NO_NUMBER[word], number=number)
        settings.error(f"{word}_number", title, tr("Choose from 1 to {count}.", count=len(names)))
        return 0
    name = settings.text(word, None)
    if name is not None and name not in names:
        is_file = re.search(r"\.[a-zA-Z]{3,4}$", name)
        hint = (
            tr('This chooses one by its name. Files are listed under "{word}s".', word=word)
            if is_file
            else suggestion(name, names)
        )
        settings.error(word, titled("unknown-" + word, _NO_NAME[word], name=name), hint)
    return names.index(name) if name in names else int(number) - 1
