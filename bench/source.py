#!/usr/bin/env python3
"""Measure how often --source finds the line that prints a message of Talos's controllers.

Draws a seeded sample of the errors and warnings in the controllers at each tag, fills in invented values, wraps each as
Talos logs it, and gives it to talosdiag as a paste of one line. The calls are found by a regex that shares nothing with
talosdiag's own reading of Go.
"""

import argparse
import html
import json
import random
import re
import subprocess
import tempfile
from collections import Counter
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

CONTROLLERS = "internal/app/machined/pkg/controllers"
CALL = re.compile(
    r"(?:(?P<error>fmt\.Errorf|errors\.New|xerrors\.NewTaggedf\[[\w.]+\]|retry\.ExpectedErrorf)"
    r'|[lL]ogger(?:\.Sugar\(\))?\.(?P<level>Warn|Error)f?)\(\s*(?P<literal>"(?:[^"\\\n]|\\.)*")'
)
NAME = re.compile(r'(?:return|Name:)\s+"(\w+\.\w+Controller)"')
VERB = re.compile(r"%[-+#.\d]*([a-zA-Z%])")
SITE = re.compile(r"<b>Printed at</b>(.*?)</p>", re.DOTALL)
VALUES = ["enp7s0", "/dev/sdq3", "10.77.3.9/24", "u-scratch", "kube-system/widget", "https://example.org:8443/a", "two words"]
INNER_ERRORS = [
    "operation was interrupted",
    "write /var/run/widget: bad message",
    "netlink receive: protocol not available",
    'Get "https://10.77.3.1:8443/widgets": malformed reply',
    "rpc error: code = Aborted desc = try later",
]
EXACT, LISTED, MISSED, SPECIFIC = "named first", "among the alternatives", "missed", "not traced"
STRAY = "with a place that printed no link"


@dataclass(frozen=True)
class Message:
    """A call that makes an error, or logs one if it has a level."""

    file: str
    line: int
    format: str
    level: str | None


def git(clone: Path, *arguments: str) -> str:
    """Return what git prints."""
    return subprocess.run(["git", "-C", clone, *arguments], check=True, stdout=subprocess.PIPE, text=True).stdout


def read(clone: Path, tag: str) -> tuple[list[Message], list[tuple[str, str]]]:
    """Return the tag's messages, and each controller's name with its file."""
    messages, controllers = [], []
    for file in git(clone, "ls-tree", "-r", "--name-only", tag, CONTROLLERS).splitlines():
        if not file.endswith(".go") or file.endswith("_test.go") or "/ctest/" in file:
            continue
        code = git(clone, "cat-file", "blob", f"{tag}:{file}")
        controllers += [(name, file) for name in NAME.findall(code)]
        for call in CALL.finditer(code):
            line = code.count("\n", 0, call.start("literal")) + 1
            messages.append(Message(file, line, json.loads(call["literal"]), call["level"]))
    return messages, controllers


def render(template: str, inner: str, chance: random.Random) -> str:
    """Fill in a format string."""

    def value(verb: re.Match[str]) -> str:
        if verb[1] == "w" or (verb[1] in "sv" and template[: verb.start()].endswith(": ") and verb.end() == len(template)):
            return inner
        word = chance.choice(VALUES)
        return {"%": "%", "d": str(chance.randrange(5000)), "q": f'"{word}"', "T": "*widget.Spec"}.get(verb[1], word)

    return VERB.sub(value, template)


def log_line(
    message: Message, messages: list[Message], controllers: list[tuple[str, str]], chance: random.Random
) -> tuple[str, list[Message]]:
    """Return the message as controller-runtime.log or dmesg would hold it, and all of Talos's links in that line."""
    # A helper's file belongs to some controller of the nearest package around it.
    places = [PurePosixPath(message.file), *PurePosixPath(message.file).parents]
    owners = ([owner for owner in controllers if PurePosixPath(owner[1]).is_relative_to(place)] for place in places)
    name, home = chance.choice(next(filter(None, owners)))
    text, inner = render(message.format, chance.choice(INNER_ERRORS), chance), chance.choice(INNER_ERRORS)
    links = [message]
    if not message.level:
        wrappers = [other for other in messages if other.file == home and "%w" in other.format and other.format != message.format]
        for wrapper in chance.sample(wrappers, min(len(wrappers), chance.randrange(3))):
            text = render(wrapper.format, text, chance)
            links.append(wrapper)
        text, inner = "controller failed", text
    fields = json.dumps({"component": "controller-runtime", "controller": name, "error": inner})
    level = (message.level or "error").upper()
    prefix = chance.choice([f"2025-03-04T10:20:00.000Z {level}", "user: warning: [2025-03-04T10:20:00Z]: [talos]"])
    return f"{prefix} {text} {fields}\n", links


def sites(page: str) -> list[list[str]]:
    """Return each site in a report: the place named first, then its alternatives."""
    rows = [[html.unescape(place) for place in re.findall(r"<code>(.*?)</code>", row)] for row in SITE.findall(page)]
    # An alternative in the same file is shown by its line alone.
    return [[row[0].rpartition(":")[0] + place if place.startswith(":") else place for place in row] for row in rows]


def outcomes(page: str, links: list[Message]) -> list[str]:
    """Judge one report. The first link is the sampled message."""
    rows, places = sites(page), [f"{link.file}:{link.line}" for link in links]
    stray = [STRAY] if any(row and not set(row) & set(places) for row in rows) else []
    if any(row[:1] == places[:1] for row in rows):
        return [EXACT, *stray]
    if any(places[0] in row for row in rows):
        return [LISTED, *stray]
    return [SPECIFIC] if not rows and 'class="finding' in page else [MISSED, *stray]


def measure(binary: Path, clone: Path, tag: str, size: int, seed: int) -> Counter[str]:
    """Print the tag's misses, and count its outcomes."""
    chance = random.Random(f"{seed} {tag}")
    messages, controllers = read(clone, tag)
    sample = chance.sample(messages, min(size, len(messages)))
    counts: Counter[str] = Counter()
    with tempfile.TemporaryDirectory() as scratch:
        pastes = [Path(scratch, f"{number}.txt") for number in range(len(sample))]
        lines = [log_line(message, messages, controllers, chance) for message in sample]
        for paste, (line, _) in zip(pastes, lines):
            paste.write_text(line, encoding="utf-8")
        options = ["-o", scratch, "--source", str(clone), "--talos-version", tag]
        subprocess.run([binary, "batch", *pastes, *options], check=True, stdout=subprocess.DEVNULL)
        for paste, (_, links) in zip(pastes, lines):
            results = outcomes(paste.with_name(f"{paste.stem}-report.html").read_text(encoding="utf-8"), links)
            counts.update(results)
            if MISSED in results:
                print(f"  missed {links[0].file.removeprefix(CONTROLLERS)}:{links[0].line} {links[0].format!r}")
    print(f"{tag}: {len(sample)} of {len(messages)} messages: {dict(counts)}")
    return counts


def main() -> None:
    """Print the outcomes for each tag, and their shares in all."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", metavar="TALOSDIAG", type=Path)
    parser.add_argument("clone", metavar="CLONE", type=Path, help="a clone of siderolabs/talos")
    parser.add_argument("--tags", nargs="+", default=["v1.6.7", "v1.9.5", "v1.12.4", "v1.14.0-rc.1"])
    parser.add_argument("--size", type=int, default=250, help="messages for each tag")
    parser.add_argument("--seed", type=int, default=3)
    args = parser.parse_args()
    total = sum((measure(args.binary.resolve(), args.clone, tag, args.size, args.seed) for tag in args.tags), Counter[str]())
    traced = total[EXACT] + total[LISTED] + total[MISSED]
    for result in (EXACT, LISTED, MISSED, STRAY):
        print(f"{result}: {total[result]} of {traced} ({total[result] / max(traced, 1):.1%})")
    print(f"{SPECIFIC}, since a specific signature knows them: {total[SPECIFIC]}")


if __name__ == "__main__":
    main()
