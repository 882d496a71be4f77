#!/usr/bin/env python3
"""List where the signatures and a clone of Talos are out of step, one item on each line.

Run it after `git fetch --tags`. The clone may be bare, and is only read.
Exits 1 if an item is a fault of ours, and 2 if the check could not be made.
"""

import argparse
import subprocess
import sys
from pathlib import Path

from drift import database, links, messages, names
from drift.clone import Clone
from drift.item import FAULTS, Item, Kind

PROJECT = Path(__file__).resolve().parent.parent


def compare(clone: Clone, root: Path) -> list[Item]:
    """Return every item, by kind and then by file."""
    documents = database.read_documents(root)
    reviewed = database.load(root / "data/talos-resources.toml")
    foreign = list(database.strings(database.load(PROJECT / "scripts/drift/other-programs.toml")))
    items = {
        *messages.stale_literals(clone, documents, foreign),
        *messages.new_messages(clone, documents),
        *links.dead_links(clone, documents),
        *names.stale_names(clone, documents, reviewed),
        *names.new_resources(clone, reviewed),
    }
    return sorted(items, key=lambda item: (list(Kind).index(item.kind), item.path, item.detail))


def main() -> int:
    """Print the items, and their numbers on standard error."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clone", metavar="CLONE", type=Path, help="a clone of siderolabs/talos")
    parser.add_argument("--root", type=Path, default=PROJECT, help="the folder that holds signatures/ and data/")
    arguments = parser.parse_args()
    try:
        clone = Clone(arguments.clone)
        if not clone.tags:
            parser.error(f"{arguments.clone} has no release tags")
        items = compare(clone, arguments.root)
    except (OSError, LookupError, ValueError, subprocess.CalledProcessError) as error:
        parser.error(str(error))
    for item in items:
        print(f"{item.path}: {item.kind}: {item.detail}")
    counts = ", ".join(f"{sum(item.kind == kind for item in items)} {kind}" for kind in Kind)
    print(f"Up to Talos {clone.tags[-1].version}: {counts}", file=sys.stderr)
    return int(any(item.kind in FAULTS for item in items))


if __name__ == "__main__":
    sys.exit(main())
