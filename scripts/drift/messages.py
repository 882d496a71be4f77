"""Our literals against Talos's messages, in both directions."""

import json
import re
from collections.abc import Iterator

from upstream_tables import Tag

from drift.clone import Clone
from drift.database import Document
from drift.item import Item, Kind
from drift.wording import VERB, WORD, Wording, parts, word_pairs

TELLING_WORDS = 4
# Controllers wrap every access to a resource like this, and users do not meet those errors.
PLUMBING = re.compile(
    r"(?:error|failed to) (?:get|list|updat|modify|creat|destroy|clean|tear|add|remov|fetch|watch|writ|read|(?:un)?marshal).*%w$"
)


def quote(text: str) -> str:
    """Return a text in quotes, on one line."""
    return json.dumps(text)


def strings_of(clone: Clone, tag: Tag) -> set[str]:
    """Return every string of a release."""
    return {string for file in clone.files(tag).values() for string in file.strings}


def spelt_out(clone: Clone, tag: Tag, part: str) -> bool:
    """Say whether a release holds a text word for word, and it is too long to be there by chance."""
    return len(WORD.findall(part)) >= TELLING_WORDS and any(part in string for string in strings_of(clone, tag))


def last_printed(clone: Clone, wanted: set[str], claimed: set[str]) -> dict[str, Tag]:
    """Return a late tag that prints each part. Tags within a minor release are read only for claimed parts."""
    found: dict[str, Tag] = {}
    seen: set[str] = set()
    earlier = [tag for tag in clone.tags if tag not in clone.minors]
    for tag in [*reversed(clone.minors), *reversed(earlier)]:
        if missing := (wanted if tag in clone.minors else claimed) - found.keys():
            strings = strings_of(clone, tag)
            if fresh := strings - seen:
                seen |= fresh
                wording = Wording(strings if tag in clone.minors else fresh)
                found |= {part: tag for part in missing if not wording.unprinted(part)}
    return found


def stale_literals(clone: Clone, documents: list[Document], foreign: list[str]) -> Iterator[Item]:
    """Yield the literals that no tag prints, and those that the newest does not."""
    newest = Wording(strings_of(clone, clone.tags[-1]))
    others = Wording(foreign)
    literals = {literal for document in documents for literal in document.literals}
    absent = {
        text: [part for part in newest.unprinted(text) if others.unprinted(part)] for text in {each.text for each in literals}
    }
    claimed = {part for literal in literals if literal.claims_talos for part in absent[literal.text]}
    last = last_printed(clone, {part for missing in absent.values() for part in missing}, claimed)
    for document in documents:
        for literal in dict.fromkeys(document.literals):
            missing = absent[literal.text]
            if never := [part for part in missing if part not in last]:
                if literal.claims_talos:
                    which = "" if never == parts(literal.text) else f", for {' and '.join(map(quote, never))}"
                    yield Item(document.path, Kind.UNPRINTED, quote(literal.text) + which)
            elif missing and (literal.claims_talos or all(spelt_out(clone, last[part], part) for part in missing)):
                version = min(last[part] for part in missing).version
                yield Item(document.path, Kind.DROPPED, f"{quote(literal.text)}, last seen in {version}")


def new_messages(clone: Clone, documents: list[Document]) -> Iterator[Item]:
    """Yield the errors and warnings that the minor release before the newest lacks, and no literal covers."""
    if len(clone.minors) < 2:
        return
    known = strings_of(clone, clone.minors[-2])
    ours = {part: word_pairs(part) for document in documents for literal in document.literals for part in parts(literal.text)}
    for path, file in clone.files(clone.tags[-1]).items():
        for message in file.complaints:
            if message in known or PLUMBING.match(message) or len(WORD.findall(VERB.sub("", message))) < TELLING_WORDS:
                continue
            known.add(message)
            wording, pairs = Wording([message]), word_pairs(message)
            if all(wording.unprinted(part) for part, own in ours.items() if len(own) > 1 and not pairs.isdisjoint(own)):
                yield Item(f"talos/{path}", Kind.NEW_MESSAGE, quote(message))
