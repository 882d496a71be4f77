"""Whether a set of Go strings can print a literal."""

import re
from collections import defaultdict
from collections.abc import Iterable
from itertools import pairwise

VERB = re.compile(r"%(?:\[\d+\])?[-+#0-9.*]*[a-zA-Z]")
WORD = re.compile(r"[A-Za-z]+")
# Where one message ends and another starts: a wrapped error, a logger's or a service's prefix, a JSON field.
JOINT = re.compile(r'":\s*"?|:\s+|\s*\{"|",\s*"|^\[[\w.-]+\] |\bdesc = |\n')
PUNCTUATION = " \t:\"'{}[](),.*\\"
OPENING = re.compile(r"(?:failed to |error )?")
# Less fixed text after the opening, as in "failed to get %s", fits too much: its values must be strings of their own.
DISTINCTIVE = 13
LEAST_FIXED = 5


def parts(text: str) -> list[str]:
    """Split a text into the messages that were joined to make it."""
    return [part for piece in JOINT.split(text) if WORD.search(part := piece.strip(PUNCTUATION))]


def word_pairs(text: str) -> set[tuple[str, str]]:
    """Return each two words that follow one another."""
    return set(pairwise(WORD.findall(text)))


class Wording:
    """The strings of one release or of several."""

    def __init__(self, strings: Iterable[str]) -> None:
        self._strings = set(strings)
        self._text = "\n".join(self._strings).replace("%%", "%")
        self._formats: dict[str, list[list[str]]] = defaultdict(list)
        for line in {line for string in self._strings if "%" in string for line in re.split(r": |\n", string)}:
            pieces = VERB.split(line.replace("%q", '"%s"'))
            if len(pieces) > 1:
                for word in set(WORD.findall(" ".join(pieces))):
                    self._formats[word].append(pieces)

    def unprinted(self, literal: str) -> list[str]:
        """Return the parts of a literal that no string prints."""
        return [] if literal in self._text else [part for part in parts(literal) if not self._prints(part)]

    def _prints(self, part: str) -> bool:
        if part in self._text:
            return True
        return any(
            self._fits(part, pieces, index, start)
            for word in set(WORD.findall(part))
            if len(word) > 3
            for pieces in self._formats.get(word, [])
            for index, piece in enumerate(pieces)
            if word in piece
            for start in [part.find(word) - piece.find(word)]
        )

    def _fits(self, part: str, pieces: list[str], index: int, start: int) -> bool:
        """Lay one piece of a format over the part at `start`, and see whether the rest follows on both sides."""
        piece = pieces[index]
        low, high = max(start, 0), min(start + len(piece), len(part))
        if part[low:high] != piece[low - start : high - start]:
            return False
        after = split_values(part[high:], pieces[index + 1 :])
        before = split_values(part[:low][::-1], [other[::-1] for other in reversed(pieces[:index])])
        if after is None or before is None:
            return False
        values = after + [value[::-1] for value in before]
        fixed = len(part) - sum(map(len, values))
        distinctive = fixed - (len(part) - len(OPENING.sub("", part, count=1))) >= DISTINCTIVE
        return fixed >= LEAST_FIXED and all(
            value in self._strings or not WORD.search(value) or (distinctive and (" " not in value or value in self._text))
            for value in values
        )


def split_values(text: str, pieces: list[str]) -> list[str] | None:
    """Return the values in a text that starts at a verb and may stop anywhere, or None if the format ends first."""
    values: list[str] = []
    for piece in filter(None, pieces):
        value, found, rest = text.partition(piece)
        if not found:
            cut = next((size for size in range(len(piece), 0, -1) if text.endswith(piece[:size])), 0)
            return [*values, text[: len(text) - cut]]
        values.append(value)
        text = rest
    return [*values, text] if not text or pieces[-1:] == [""] else None
