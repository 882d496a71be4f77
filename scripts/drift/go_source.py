"""What one Go file of Talos prints and declares."""

import re
from dataclasses import dataclass

# Comments and runes are matched only so that the quotes in them open no string.
TOKEN = re.compile(r"""//.*|/\*(?s:.*?)\*/|'(?:\\.|[^'\\])+'|((?:"(?:[^"\\\n]|\\.)*"(?:\s*\+\s*(?="))?)+)|`([^`]*)`""")
QUOTED = re.compile(r'"((?:[^"\\]|\\.)*)"')
ESCAPE = re.compile(r"\\(.)")
COMPLAINT_CALLS = ("Errorf(", "errors.New(", ".Warn(", ".Error(")
RESOURCE_TYPE = re.compile(r'resource\.Type(?:\(| = )"([\w.]+)\.talos\.dev"')
DOCUMENT_KIND = re.compile(r'\w*Kind\w* += "([A-Z]\w+)"')
STRUCT = re.compile(r"^type (\w+) struct \{.*\n((?:[^}\n].*\n|\n)*)\}", re.MULTILINE)
FIELD = re.compile(r'^\t\w+ +(\S+) +`[^`]*yaml:"(\w+)', re.MULTILINE)
CONFIG_TYPES = "pkg/machinery/config/"
MACHINE_CONFIG = f"{CONFIG_TYPES}types/v1alpha1/"

# For each struct, the Go type of each YAML key.
Structs = dict[str, dict[str, str]]


@dataclass(frozen=True)
class GoFile:
    """The parts of a file that signatures depend on."""

    strings: list[str]
    complaints: list[str]
    resource_types: list[str]
    document_kinds: list[str]
    structs: Structs


def unquote(source: str) -> str:
    """Return the value of quoted strings that `+` joins."""
    return ESCAPE.sub(lambda found: {"n": "\n", "t": "\t"}.get(found[1], found[1]), "".join(QUOTED.findall(source)))


def parse(path: str, code: str) -> GoFile:
    """Read a file."""
    strings, complaints = [], []
    for token in TOKEN.finditer(code):
        if text := unquote(token[1]) if token[1] else token[2]:
            before = code[max(0, token.start() - 40) : token.start()].rstrip()
            after = code[token.end() : token.end() + 4].lstrip()
            # Adding a value to a string is formatting by other means.
            strings.append("%s" * before.endswith("+") + text + "%s" * after.startswith("+"))
            if before.endswith(COMPLAINT_CALLS):
                complaints.append(text)
    structs = STRUCT.findall(code) if path.startswith(MACHINE_CONFIG) else []
    return GoFile(
        strings,
        complaints,
        RESOURCE_TYPE.findall(code),
        DOCUMENT_KIND.findall(code) if path.startswith(CONFIG_TYPES) else [],
        {name: {key: go_type for go_type, key in FIELD.findall(body)} for name, body in structs},
    )
