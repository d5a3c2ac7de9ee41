"""An editor, made of pygls's client, that drives `blockvm lsp` in a process of its own. A | marks the cursor."""

import asyncio
import re
import sys
from itertools import count
from pathlib import Path

from lsprotocol import types
from pygls.lsp.client import LanguageClient
from pygls.uris import to_fs_path

MOVES_FILES = types.WorkspaceEditClientCapabilities(True, [types.ResourceOperationKind.Rename])


def units(text):
    return len(text.encode("utf-16-le")) // 2


def edited(text, edits):
    data = text.encode("utf-16-le")
    starts = [0, *(units(text[: found.end()]) for found in re.finditer("\r\n|\r|\n", text))]
    for edit in sorted(edits, key=lambda edit: edit.range.start)[::-1]:
        start, end = (2 * (starts[at.line] + at.character) for at in (edit.range.start, edit.range.end))
        data = data[:start] + edit.new_text.encode("utf-16-le") + data[end:]
    return data.decode("utf-16-le")


class Editor:
    def __init__(self, edit_abilities=MOVES_FILES):
        self.folder, self.loop = Path(), asyncio.new_event_loop()
        self.client = LanguageClient("test", "1")
        self.versions, self.published, self.texts = count(1), {}, {}
        self.client.feature(types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS)(lambda it: self.published.update({it.uri: it}))
        self.wait(lambda: self.client.start_io(sys.executable, "-m", "blockvm", "lsp"))
        self.log = self.loop.create_task(self.client._server.stderr.read())
        snippets = types.CompletionClientCapabilities(completion_item=types.ClientCompletionItemOptions(True))
        capabilities = types.ClientCapabilities(
            workspace=types.WorkspaceClientCapabilities(workspace_edit=edit_abilities),
            text_document=types.TextDocumentClientCapabilities(completion=snippets),
        )
        self.abilities = self.wait(lambda: self.client.initialize_async(types.InitializeParams(capabilities)))

    def wait(self, start):
        async def run():
            return await asyncio.wait_for(start(), 60)

        return self.loop.run_until_complete(run())

    def save(self, files):
        """Writes files, and opens the one that has the cursor."""
        for name, text in files.items():
            (path := self.folder / name).parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(text.replace("|", "").encode())
        for name, text in files.items():
            if "|" in text:
                self.type(text, name)

    def files(self):
        """As they are on disk, without a byte order mark."""
        paths = sorted(filter(Path.is_file, self.folder.rglob("*")), key=Path.as_posix)
        return {path.relative_to(self.folder).as_posix(): path.read_bytes().decode("utf-8-sig") for path in paths}

    def type(self, text, file="Player.blk"):
        """Replaces the file's text, and gives its diagnostics."""
        self.uri = file if ":" in file else (self.folder / file).as_uri()
        before = text.partition("|")[0].split("\n")
        self.cursor = types.Position(len(before) - 1, units(before[-1]))
        text, version = text.replace("|", ""), next(self.versions)

        async def send():
            if self.uri in self.texts:
                document = types.VersionedTextDocumentIdentifier(version, self.uri)
                change = types.TextDocumentContentChangeWholeDocument(text)
                self.client.text_document_did_change(types.DidChangeTextDocumentParams(document, [change]))
            else:
                item = types.TextDocumentItem(self.uri, "blk", version, text)
                self.client.text_document_did_open(types.DidOpenTextDocumentParams(item))
            self.texts[self.uri] = text
            while self.uri not in self.published or self.published[self.uri].version != version:
                await asyncio.sleep(0.001)

        self.wait(send)
        return self.published[self.uri].diagnostics

    def ask(self, method, parameters, **more):
        """About the file that was typed in last."""
        request = parameters(text_document=types.TextDocumentIdentifier(self.uri), **more)
        return self.wait(lambda: getattr(self.client, f"text_document_{method}_async")(request))

    def ask_here(self, method, parameters, **more):
        return self.ask(method, parameters, position=self.cursor, **more)

    def offers(self, text):
        self.type(text)
        return {each.label: each for each in self.ask_here("completion", types.CompletionParams).items}

    def accept(self, text, label):
        """The cursor's line after a completion is taken."""
        edit = self.offers(text)[label].text_edit
        return edited(self.texts[self.uri], [edit]).split("\n", self.cursor.line)[-1]

    def hover(self, text):
        self.type(text)
        found = self.ask_here("hover", types.HoverParams)
        return found and found.contents.value

    def definitions(self, text):
        self.type(text)
        found = self.ask_here("definition", types.DefinitionParams)
        return [(Path(each.uri).name, each.range.start.line + 1) for each in found]

    def format(self):
        return self.ask("formatting", types.DocumentFormattingParams, options=types.FormattingOptions(2, True))

    def rename(self, name):
        self.apply(self.ask_here("rename", types.RenameParams, new_name=name))

    def apply(self, change):
        """Makes the edits, and saves and closes every file."""
        for uri, edits in (change.changes or {}).items():
            self._edit(uri, edits)
        for step in change.document_changes or ():
            if isinstance(step, types.RenameFile):
                Path(to_fs_path(step.old_uri)).rename(to_fs_path(step.new_uri))
            else:
                self._edit(step.text_document.uri, step.edits)
        self.close_files()

    def _edit(self, uri, edits):
        path = Path(to_fs_path(uri))
        path.write_bytes(edited(self.texts.get(uri) or path.read_bytes().decode("utf-8-sig"), edits).encode())

    def close_files(self):
        async def close():
            for uri in self.texts:
                self.client.text_document_did_close(types.DidCloseTextDocumentParams(types.TextDocumentIdentifier(uri)))

        self.wait(close)
        self.texts.clear()

    def quit(self):
        async def leave():
            await self.client.shutdown_async(None)
            self.client.exit(None)
            await self.client.stop()
            return await self.log

        log = self.wait(leave)
        self.loop.close()
        assert b"Traceback" not in log, log.decode(errors="replace")
