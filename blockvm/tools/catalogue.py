"""Brings the catalogues up to date with the source, and lists the messages that lack a translation.

Run it as `python -m blockvm.tools.catalogue`. It needs Babel, from the `test` extra.
"""

import io
import sys
from collections.abc import Iterator
from contextlib import redirect_stderr
from pathlib import Path

from babel.messages import Catalog
from babel.messages.extract import extract
from babel.messages.pofile import escape, read_po

from blockvm.tools import bundled
from blockvm.translation import LOCALES

KEYWORDS = {"tr": (1,), "tr_noop": (1,), "tr_plural": (1, 2), "titled": (2,), "titled_plural": (2, 3)}

Messages = dict[tuple[str, ...], list[Path]]
"""Each message, with its plural if it has one, and the files that use it."""


def extracted() -> Messages:
    messages: Messages = {}
    for path in sorted(LOCALES.parent.rglob("*.py")):
        if any(f"{keyword}(".encode() in path.read_bytes() for keyword in KEYWORDS):
            # Babel warns of an f-string even where it is only a placeholder's value.
            with redirect_stderr(io.StringIO()):
                found = list(extract("python", io.BytesIO(path.read_bytes()), KEYWORDS))
            for _, message, _, _ in found:
                messages.setdefault(_forms(message), []).append(path)
    for folder in bundled.projects().values():
        messages[bundled.summary_of(folder),] = [Path(bundled.__file__)]
    return messages


def read(path: Path) -> Catalog:
    with path.open("rb") as file:
        return read_po(file, abort_invalid=True)


def translations(catalog: Catalog, english: tuple[str, ...]) -> tuple[str, ...]:
    """One for each form that the language has. One that is missing is empty."""
    count = catalog.num_plurals if len(english) > 1 else 1
    found = catalog.get(english[0])
    return (*_forms(found.string or "" if found else ""), *[""] * count)[:count]


def updated(path: Path, messages: Messages) -> str:
    """The file, sorted and with no places or dates, so that changes to it seldom conflict."""
    catalog, header = read(path), path.read_text(encoding="utf-8").partition("\n\n")[0].rstrip()
    entries = ("\n".join(_entry(english, translations(catalog, english))) for english in sorted(messages))
    return "\n\n".join([header, *entries]) + "\n"


def _entry(english: tuple[str, ...], translated: tuple[str, ...]) -> Iterator[str]:
    for keyword, text in zip(("msgid", "msgid_plural"), english, strict=False):
        yield f"{keyword} {escape(text)}"
    for index, text in enumerate(translated):
        yield f"msgstr[{index}] {escape(text)}" if len(english) > 1 else f"msgstr {escape(text)}"


def _forms(message: str | tuple[str, ...] | list[str]) -> tuple[str, ...]:
    return (message,) if isinstance(message, str) else tuple(message)


def main() -> int:
    messages, status = extracted(), 0
    for path in sorted(LOCALES.glob("*.po")):
        path.write_text(updated(path, messages), encoding="utf-8", newline="\n")
        catalog = read(path)
        for english, files in messages.items():
            if not all(translations(catalog, english)):
                print(f"{path.name}: {files[0].relative_to(LOCALES.parent).as_posix()}: {escape(english[0])}")
                status = 1
    return status


if __name__ == "__main__":
    sys.exit(main())
