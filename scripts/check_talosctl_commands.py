#!/usr/bin/env python3
"""Check the talosctl commands that signatures recommend against talosctl's own help.

Every command in a cause, a fix, a suspect or a procedure must use subcommands and
flags that exist. Nothing is run but `talosctl ... --help`. Exits 1 on any fault.
"""

import argparse
import re
import shlex
import subprocess
import sys
import tomllib
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path

# Commands and flags that the help of talosctl 1.12 lacks, each with the Talos
# version whose source (cmd/talosctl) defines it.
OTHER_VERSIONS: dict[str, str] = {
    "disks": "v1.7.7",
    "disks --insecure": "v1.7.7",
}

ADVICE_KEYS = {"cause", "fix", "command", "check", "backup", "steps"}
PLACEHOLDER = "PLACEHOLDER"
# A capture such as {node} or {name|other words}, or a <word or two> to fill in.
PLACEHOLDER_TEXT = re.compile(r"\{\w+(?:\|[^{}]*)?\}|<[^<>\s][^<>]*>")
COMMAND_WORD = re.compile(r"[a-z][a-z0-9-]*")
FLAG_WORD = re.compile(r"--?[A-Za-z]")
# A row of a flag list. The type of the value follows the name after one space.
FLAG_ROW = re.compile(r"^(?:  (-\w), | {6})(--[\w-]+)( \S)?", re.MULTILINE)
SHELL_OPERATORS = set("();<>|&")


class CommandError(Exception):
    """A command cannot be read, or names a subcommand that does not exist."""


@dataclass(frozen=True)
class Command:
    """What the help says about one command."""

    path: tuple[str, ...]
    takes_value: dict[str, bool]
    has_subcommands: bool

    def name(self, *more: str) -> str:
        """Spell the command, less `talosctl`, followed by more words."""
        return " ".join((*self.path, *more))


@cache
def read_help(talosctl: str, path: tuple[str, ...]) -> Command | None:
    """Describe the command that talosctl resolves `path` to, aliases included."""
    run = subprocess.run(
        [talosctl, *path, "--help"],
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        timeout=60,
        check=False,
    )
    _, found, text = run.stdout.partition("Usage:\n")
    if run.returncode != 0 or not found:
        return None
    usage = text.partition("\n\n")[0]
    words = usage.split()[1 : len(path) + 1]
    # For an unknown subcommand, talosctl prints the help of its parent.
    if len(words) != len(path) or not all(map(COMMAND_WORD.fullmatch, words)):
        return None
    flags = {
        flag: bool(value)
        for short, long, value in FLAG_ROW.findall(text)
        for flag in (short, long)
        if flag
    }
    return Command(tuple(words), flags, "[command]" in usage)


def subcommand(talosctl: str, parent: Command, word: str) -> Command:
    """Look up a subcommand in the help, then in the table of other versions."""
    path = (*parent.path, word)
    if COMMAND_WORD.fullmatch(word) and (command := read_help(talosctl, path)):
        return command
    name = parent.name(word)
    if name not in OTHER_VERSIONS:
        message = f"no subcommand '{name}'"
        raise CommandError(message)
    # Such a command is assumed to reach a node in the same way as `dmesg`.
    dmesg = read_help(talosctl, ("dmesg",))
    flags = {
        flag: True
        for flag, takes_value in (dmesg.takes_value if dmesg else {}).items()
        if takes_value
    }
    nested = any(re.match(rf"{name} [a-z]", key) for key in OTHER_VERSIONS)
    return Command(path, flags, nested)


def resolve(
    talosctl: str, root: Command, words: list[str]
) -> tuple[Command, list[str]] | None:
    """Split words into a command and its arguments; None if a placeholder hides it."""
    command = root
    arguments: list[str] = []
    rest = iter(words)
    while command.has_subcommands and (word := next(rest, None)) is not None:
        if FLAG_WORD.match(word):
            arguments.append(word)
            # Like talosctl, assume that a flag not known at this level has a value.
            if "=" not in word and command.takes_value.get(word, True):
                arguments.append(next(rest, PLACEHOLDER))
        elif PLACEHOLDER in word or word in {"...", "…"}:
            return None
        else:
            command = subcommand(talosctl, command, word)
    return command, [*arguments, *rest]


def unknown_flags(command: Command, arguments: list[str]) -> Iterator[str]:
    """Yield the flags among the arguments that the command does not have."""
    rest = iter(arguments)
    for word in rest:
        if word == "--":
            return
        if not FLAG_WORD.match(word):
            continue
        name, equals, _ = word.partition("=")
        flags = [name] if name.startswith("--") else [f"-{c}" for c in name[1:]]
        for position, flag in enumerate(flags, start=1):
            if flag not in command.takes_value:
                if command.name(flag) not in OTHER_VERSIONS:
                    yield flag
            elif command.takes_value[flag]:
                if position == len(flags) and not equals:
                    next(rest, None)
                break


def invocations(snippet: str) -> Iterator[list[str]]:
    """Yield the arguments of each talosctl command in a line of shell."""
    lexer = shlex.shlex(
        PLACEHOLDER_TEXT.sub(PLACEHOLDER, snippet), posix=True, punctuation_chars=True
    )
    lexer.whitespace_split = True
    lexer.commenters = ""
    try:
        tokens = list(lexer)
    except ValueError as error:
        raise CommandError(str(error).lower()) from error
    words: list[str] = []
    for token in [*tokens, ";"]:
        if not token or not SHELL_OPERATORS.issuperset(token):
            words.append(token)
            continue
        while words and ("=" in words[0] or words[0] in {"sudo", "-E", "env"}):
            del words[0]
        if words[:1] == ["talosctl"]:
            yield words[1:]
        words = []


def snippet_faults(talosctl: str, root: Command, snippet: str) -> Iterator[str]:
    """Yield what is wrong with the talosctl commands in one backtick span."""
    try:
        for words in invocations(snippet):
            resolved = resolve(talosctl, root, words)
            if resolved is None:
                continue
            command, arguments = resolved
            # `talosctl -n NODE` alone names a flag that the subcommands share.
            if not command.path:
                command = subcommand(talosctl, root, "version")
            for flag in unknown_flags(command, arguments):
                yield f"'{command.name()}' has no flag {flag}"
    except CommandError as error:
        yield str(error)


def snippets(value: object, key: str = "") -> Iterator[str]:
    """Yield the commands that mention talosctl, wherever a file gives advice."""
    if isinstance(value, dict):
        for name, inner in value.items():
            yield from snippets(inner, name)
    elif isinstance(value, list):
        for inner in value:
            yield from snippets(inner, key)
    elif isinstance(value, str) and key in ADVICE_KEYS:
        spans = [value] if key == "command" else re.findall(r"`([^`]*)`", value)
        yield from (" ".join(span.split()) for span in spans if "talosctl" in span)


def file_faults(talosctl: str, root: Command, file: Path) -> Iterator[str]:
    """Yield the faults of one signature file."""
    try:
        spans = list(snippets(tomllib.loads(file.read_text(encoding="utf-8"))))
    except (OSError, ValueError) as error:
        yield f"cannot be read: {error}"
        return
    for span in spans:
        for fault in snippet_faults(talosctl, root, span):
            yield f"`{span}`: {fault}"


def main() -> int:
    """Print each fault with its file, and return the exit status."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("talosctl", metavar="TALOSCTL", help="the talosctl binary")
    parser.add_argument(
        "dirs", metavar="DIR", nargs="+", type=Path, help="a folder of signatures"
    )
    args = parser.parse_args()
    try:
        root = read_help(args.talosctl, ())
    except OSError as error:
        parser.error(f"cannot run {args.talosctl}: {error.strerror}")
    if root is None or not root.has_subcommands:
        parser.error(f"{args.talosctl} does not print the help of talosctl")
    files: list[Path] = []
    for folder in args.dirs:
        found = sorted(folder.rglob("*.toml"))
        if not found:
            parser.error(f"no signatures under {folder}")
        files += found
    faults = [
        f"{file}: {fault}"
        for file in files
        for fault in file_faults(args.talosctl, root, file)
    ]
    sys.stdout.writelines(f"{fault}\n" for fault in faults)
    sys.stderr.write(f"signatures: {len(files)}, faults: {len(faults)}\n")
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
