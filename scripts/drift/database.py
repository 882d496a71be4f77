"""What our signatures and data say about Talos."""

import re
import tomllib
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

CODE_LINK = re.compile(r"https://github\.com/([\w.-]+/[\w.-]+)/(?:blob|tree)/")
TALOS = "siderolabs/talos"
# The logs in which Talos itself writes nothing.
OTHER_LOGS = ("pod/", "ext-", "etcd", "kubelet", "cri", "containerd")
# How the kernel, klog, etcd and containerd frame their lines.
OTHER_LINE = re.compile(r'\bkern: |\b[IWEF]\d{4} \d\d:\d\d:\d\d|"caller":"|\blevel=\w+ msg=')
RESOURCE_TABLES = ("talos-resources.toml", "omni-resources.toml")


@dataclass(frozen=True)
class Literal:
    """One text of a `contains`."""

    text: str
    claims_talos: bool


@dataclass(frozen=True)
class Document:
    """A signature or a shared data file, less its tests."""

    path: str
    literals: list[Literal]
    resources: list[str]
    texts: list[str]


def strings(value: object) -> Iterator[str]:
    """Yield every string in a value."""
    if isinstance(value, str):
        yield value
    elif isinstance(value, list | dict):
        for inner in value.values() if isinstance(value, dict) else value:
            yield from strings(inner)


def tables(value: object) -> Iterator[dict[str, object]]:
    """Yield every table in a value."""
    if isinstance(value, dict):
        yield value
    if isinstance(value, list | dict):
        for inner in value.values() if isinstance(value, dict) else value:
            yield from tables(inner)


def load(path: Path) -> dict[str, object]:
    """Read a TOML file, and name it in any error."""
    try:
        return tomllib.loads(path.read_text(encoding="utf-8"))
    except ValueError as error:
        raise ValueError(f"{path}: {error}") from error


def read_document(path: Path, root: Path) -> Document:
    """Read one file. A literal claims to be Talos's when the code linked to is, unless its log or a sample says not."""
    content = load(path)
    samples = [line for text in strings(content.pop("test", None)) for line in text.splitlines()]
    other_lines = "\n".join(line for line in samples if OTHER_LINE.search(line) and "[talos]" not in line)
    only_talos = {found[1] for link in strings(content.get("links")) if (found := CODE_LINK.match(link))} == {TALOS}
    literals = []
    for table in tables(content):
        # A named list says nothing about who prints: it is usually a list of exclusions.
        sources = [source for source in strings(table.get("sources")) if not source.startswith("!")]
        elsewhere = bool(sources) and all(source.startswith(OTHER_LOGS) for source in sources)
        for text in strings(table.get("contains")):
            literals.append(Literal(text, only_talos and not elsewhere and text not in other_lines))
    resources = [name for table in tables(content) for name in strings(table.get("resource"))]
    return Document(path.relative_to(root).as_posix(), literals, resources, list(strings(content)))


def read_documents(root: Path) -> list[Document]:
    """Read the signatures, and the data that they share."""
    shared = [path for path in root.glob("data/*.toml") if path.name not in RESOURCE_TABLES]
    return [read_document(path, root) for path in sorted([*root.glob("signatures/**/*.toml"), *shared])]
