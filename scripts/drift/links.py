"""Links into Talos's repository that lead nowhere."""

import re
from collections.abc import Iterator
from urllib.parse import unquote

from drift.clone import Clone
from drift.database import Document
from drift.item import Item, Kind

LINK = re.compile(r"https://github\.com/siderolabs/talos/(?:blob|tree|commit)/([\w.-]+)/?((?:[\w./%+@-]*\w)?)")


def dead_links(clone: Clone, documents: list[Document]) -> Iterator[Item]:
    """Yield the links whose tag, commit or file the clone lacks."""
    links = [
        (document.path, found[0], f"{found[1]}:{unquote(found[2])}")
        for document in documents
        for text in document.texts
        for found in LINK.finditer(text)
    ]
    # A clone with a work tree has most branches only as its remote's.
    missing = clone.missing([prefix + name for _, _, name in links for prefix in ("", "origin/")])
    return (Item(path, Kind.DEAD_LINK, link) for path, link, name in links if {name, f"origin/{name}"} <= missing)
