"""Makes file names from a project's names, which can be any text."""

import re
import unicodedata

from blockvm.tools.formats.paths import folded

# Short enough that three of them fit in a Windows path, with room for the folder above.
_LONGEST = 50
_DEVICE = re.compile(r"(con|prn|aux|nul|conin\$|conout\$|(com|lpt)[0-9¹²³]) *(?=\.|$)", re.IGNORECASE)


class FileNames:
    """Hands out names within one folder that are valid, and distinct, on Windows, macOS and Linux."""

    def __init__(self, *taken: str) -> None:
        self._taken = set(map(folded, taken))
        self._last_numbers: dict[str, int] = {}

    def stem(self, name: str) -> str:
        safe = unicodedata.normalize("NFC", name)[:_LONGEST]
        safe = "".join(letter if letter.isprintable() and letter not in '<>:"/\\|?*' else "_" for letter in safe)
        safe = safe.strip(" .") or "unnamed"
        if device := _DEVICE.match(safe):
            safe = f"{device[1]}_{safe[device.end() :]}"
        stem, number = safe, self._last_numbers.get(folded(safe), 1)
        while folded(stem) in self._taken:
            number += 1
            stem = f"{safe}-{number}"
        self._last_numbers[folded(safe)] = number
        self._taken.add(folded(stem))
        return stem
