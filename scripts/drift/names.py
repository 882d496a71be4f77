"""Config keys, config documents and resource types, ours against Talos's."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from upstream_tables import Tag

from drift.clone import Clone
from drift.database import Document, strings, tables
from drift.go_source import Structs
from drift.item import Item, Kind

KEY = re.compile(r"`\.?((?:machine|cluster)(?:\.(?:\w+|<[^<>`]+>|\{\w+\})(?:\[\w*\])?)+)[`:]")
DOCUMENT = re.compile(r"`(?:kind: )?([A-Z]\w+Config)`")
GET = re.compile(r"`talosctl(?: -[^`\s]+(?: [^-`\s][^`\s]*)?)* get ([a-z][a-z0-9.]*)[ `]")
# COSI's own types, which Talos's source does not declare.
COSI = {"rd", "rds", "resourcedefinitions", "ns", "namespaces"}


@dataclass(frozen=True)
class Names:
    """What one release declares."""

    version: str
    structs: Structs
    documents: set[str]
    resources: set[str]

    @classmethod
    def of(cls, clone: Clone, tag: Tag) -> "Names":
        """Gather the declarations of a release."""
        files = clone.files(tag).values()
        return cls(
            tag.version,
            {name: fields for file in files for name, fields in file.structs.items()},
            {kind for file in files for kind in file.document_kinds},
            {name.lower() for file in files for name in file.resource_types},
        )

    def has_key(self, key: str) -> bool:
        """Follow a dotted key through the structs. Anything may stand below a type that is not one of them."""
        go_type = "Config"
        for step in re.sub(r"\[\w*\]", "", key).split("."):
            if go_type.startswith("map["):
                go_type = go_type.partition("]")[2]
            elif (fields := self.structs.get(go_type.lstrip("[]*"))) is None:
                return go_type != "Config"
            elif step in fields:
                go_type = fields[step]
            else:
                return False
        return True


def resource_types(name: str, reviewed: dict[str, object]) -> set[str]:
    """Return the types that a name or an alias may stand for."""
    name = name.lower().removesuffix(".talos.dev")
    return {name} | {key for key, row in reviewed.items() for table in tables(row) if name in strings(table.get("aliases"))}


def stale_names(clone: Clone, documents: list[Document], reviewed: dict[str, object]) -> Iterator[Item]:
    """Yield the names that the newest release lacks."""
    releases = [Names.of(clone, tag) for tag in clone.minors]
    for document in documents:
        text = "\n".join(document.texts)
        # A condition's name without a dot is one of the model's views, and Omni has types of its own.
        queried = [name for name in document.resources if "." in name and not name.endswith(".sidero.dev")]
        having = {f"config key {key}": [each for each in releases if each.has_key(key)] for key in KEY.findall(text)}
        for kind in DOCUMENT.findall(text):
            # Other programs have kinds that end in Config, so only one that Talos once had counts.
            if found := [each for each in releases if kind in each.documents]:
                having[f"config document {kind}"] = found
        for name in sorted({*queried, *GET.findall(text)} - COSI):
            types = resource_types(name, reviewed)
            having[f"resource {name}"] = [each for each in releases if types & each.resources]
        for name, found in having.items():
            if not found:
                yield Item(document.path, Kind.UNKNOWN_NAME, name)
            elif found[-1] is not releases[-1]:
                yield Item(document.path, Kind.GONE, f"{name}, last seen in {found[-1].version}")


def new_resources(clone: Clone, reviewed: dict[str, object]) -> Iterator[Item]:
    """Yield the newest release's resource types that have not been reviewed for secrets."""
    for name in sorted(Names.of(clone, clone.tags[-1]).resources - reviewed.keys()):
        yield Item("data/talos-resources.toml", Kind.NEW_RESOURCE, name)
