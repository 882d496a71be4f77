"""Reading a clone of Talos, each blob once."""

import re
import subprocess
from collections.abc import Iterable
from pathlib import Path

from upstream_tables import Tag, git, read_tags

from drift import go_source
from drift.go_source import GoFile

NOT_SHIPPED = re.compile(r"^(?:hack|tools|website|internal/integration)/|/testdata/|(?:_test|_doc|\.pb)\.go$")


class Clone:
    """A clone, bare or not, which is only read."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.tags = read_tags(path)
        # The highest tag of each minor release, lowest first.
        self.minors = list({tag.minor: tag for tag in self.tags}.values())
        self._parsed: dict[str, GoFile] = {}
        self._files: dict[Tag, dict[str, GoFile]] = {}

    def files(self, tag: Tag) -> dict[str, GoFile]:
        """Return the Go files that a release is built from, by path."""
        if tag not in self._files:
            blobs = {}
            for line in git(self.path, "ls-tree", "-r", "--full-tree", f"refs/tags/v{tag.version}"):
                entry, path = line.split("\t", 1)
                if path.endswith(".go") and not NOT_SHIPPED.search(path):
                    blobs[path] = entry.split()[2]
            self._parse({blob: path for path, blob in blobs.items() if blob not in self._parsed})
            self._files[tag] = {path: self._parsed[blob] for path, blob in blobs.items()}
        return self._files[tag]

    def missing(self, names: list[str]) -> set[str]:
        """Return those of git's object names, such as `TAG:PATH`, that name nothing."""
        answers = self._cat_file("--batch-check", names).splitlines()
        return {name for name, answer in zip(names, answers, strict=True) if answer.endswith(b" missing")}

    def _parse(self, paths: dict[str, str]) -> None:
        output = self._cat_file("--batch", paths)
        position = 0
        for blob, path in paths.items():
            start = output.index(b"\n", position) + 1
            size = output[position:start].split()[-1]
            if not size.isdigit():
                raise LookupError(f"the clone lacks the content of {path}")
            end = start + int(size)
            self._parsed[blob] = go_source.parse(path, output[start:end].decode(errors="replace"))
            position = end + 1

    def _cat_file(self, mode: str, names: Iterable[str]) -> bytes:
        request = "".join(f"{name}\n" for name in names).encode()
        return subprocess.run(
            ["git", "-C", self.path, "cat-file", mode], input=request, check=True, stdout=subprocess.PIPE
        ).stdout
