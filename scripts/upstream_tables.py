#!/usr/bin/env python3
"""Write data/upstream/releases.toml and controllers.toml from the tags of a clone of Talos.

Run it after `git fetch --tags`. The clone may be bare, and is only read.
"""

import argparse
import re
import subprocess
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path

CONTROLLERS = "internal/app/machined/pkg/controllers/"
HEADER = "# Written by scripts/upstream_tables.py from Talos's tags. Do not edit.\n"
TAG = re.compile(r"v([1-9]\d*)\.(\d+)\.(\d+)(?:-(alpha|beta|rc)\.(\d+))?")
NAMED = re.compile(r'(?:return|Name:)\s+"([a-z0-9]+\.[A-Z]\w*Controller)"')
# Two kinds of controller compose their names as they start.
MERGER = re.compile(r"func New(\w+)MergeController\(\) controller\.Controller")
COLLECTOR = re.compile(r'cri\.NewImageGCController\("(\w+)"')


@dataclass(frozen=True, order=True)
class Tag:
    """A release, ordered as semantic versions are."""

    minor: tuple[int, int]
    patch: int
    is_final: bool
    stage: tuple[str, int]
    version: str
    date: str


def git(clone: Path, *arguments: str) -> list[str]:
    """Return the lines that git prints."""
    return subprocess.run(["git", "-C", clone, *arguments], check=True, stdout=subprocess.PIPE, text=True).stdout.splitlines()


def read_tags(clone: Path) -> list[Tag]:
    """Return the releases from 1.0 on, lowest first."""
    tags = []
    for line in git(clone, "for-each-ref", "--format=%(refname:strip=2) %(creatordate:short)", "refs/tags"):
        name, date = line.split(" ")
        if found := TAG.fullmatch(name):
            major, minor, patch, stage, number = found.groups()
            tags.append(Tag((int(major), int(minor)), int(patch), not stage, (stage or "", int(number or 0)), name[1:], date))
    return sorted(tags)


def controller_files(clone: Path, tag: Tag) -> dict[str, str]:
    """Return each controller's file below CONTROLLERS, by the name that it logs."""
    files = {}
    search = ("grep", "-F", "Controller", f"refs/tags/v{tag.version}", "--", "internal/app/machined/pkg", ":!*_test.go")
    for line in git(clone, *search):
        _, path, code = line.split(":", 2)
        file = path.removeprefix(CONTROLLERS)
        if found := COLLECTOR.search(code):
            files[f"cri.{found[1]}ImageGCController"] = "cri/image_gc.go"
        elif file == path:
            continue
        elif found := NAMED.search(code):
            files[found[1]] = file
        elif found := MERGER.search(code):
            files[f"{found[1]}MergeControllers.net.talos.dev"] = file
    return files


def releases_table(tags: list[Tag]) -> str:
    """Return a row for each minor release."""
    rows = []
    for _, group in groupby(tags, lambda tag: tag.minor):
        own = list(group)
        released = "".join(f', released = "{tag.date}"' for tag in own if tag.is_final and tag.patch == 0)
        rows.append(f'  {{ newest = "{own[-1].version}", tagged = "{own[-1].date}"{released} }},\n')
    legend = "# For each minor release: its highest tag, that tag's date, and the date of its .0 if it has one.\n"
    return f"{HEADER}{legend}minors = [\n{''.join(rows)}]\n"


def controllers_table(clone: Path, tags: list[Tag]) -> str:
    """Return a row for each controller."""
    files = {tag: controller_files(clone, tag) for tag in tags}
    rows = []
    for name in sorted({name for names in files.values() for name in names}):
        runs = []
        for file, group in groupby(((tag, files[tag].get(name)) for tag in tags), lambda pair: pair[1]):
            versions = [tag.version for tag, _ in group]
            if file:
                runs.append(f'["{versions[0]}", "{versions[-1]}", "{file}"]')
        rows.append(f'"{name}" = [{", ".join(runs)}]\n')
    return f"{HEADER}# For each controller: first version, last version, and its file below {CONTROLLERS}.\n{''.join(rows)}"


def main() -> None:
    """Write both tables."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clone", metavar="CLONE", type=Path, help="a clone of siderolabs/talos")
    clone = parser.parse_args().clone
    tags = read_tags(clone)
    if not tags:
        parser.error(f"{clone} has no release tags")
    folder = Path(__file__).resolve().parent.parent / "data" / "upstream"
    (folder / "controllers.toml").write_text(controllers_table(clone, tags), encoding="utf-8")
    (folder / "releases.toml").write_text(releases_table(tags), encoding="utf-8")


if __name__ == "__main__":
    main()
