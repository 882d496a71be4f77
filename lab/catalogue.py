"""The faults and programs, as the TOML files describe them."""

import tomllib
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

LAB = Path(__file__).resolve().parent
PASTE = "paste.txt"


@dataclass(frozen=True)
class Program:
    command: str
    log: str = ""
    ready: str = "true"
    args: dict[str, str] = field(default_factory=dict)
    config_path: str = ""
    config: dict[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class Step:
    start: str = ""
    args: dict[str, str] = field(default_factory=dict)
    config: dict[str, Any] = field(default_factory=dict)
    wait: bool = True
    stop: str = ""
    write: str = ""
    text: str = ""
    run: str = ""
    serve: str = ""
    paste: str = ""


@dataclass(frozen=True)
class Fault:
    id: str
    program: str
    kind: str
    cause: str
    mentions: str
    decisive: str
    steps: list[Step]
    patience: int = 30


def programs() -> dict[str, Program]:
    tables = tomllib.loads((LAB / "programs.toml").read_text())
    found = {}
    for name, table in tables.items():
        base = tables.get(table.get("like"), {})
        merged = {**base, **table, "args": {**base.get("args", {}), **table.get("args", {})}}
        merged.pop("like", None)
        found[name] = Program(**merged)
    return found


def faults() -> dict[str, Fault]:
    found = {}
    for path in sorted((LAB / "faults").glob("*.toml")):
        for name, table in tomllib.loads(path.read_text()).items():
            if name in found or table["kind"] not in ("quiet", "exits", "healthy"):
                raise ValueError(f"{path.name}: {name} is repeated, or of an unknown kind")
            found[name] = Fault(**{**table, "id": name, "steps": [Step(**step) for step in table["steps"]]})
    return found
