"""Builds the benchmark's inputs."""

import os
import re
import struct
import zipfile
from collections.abc import Callable, Iterator
from datetime import UTC, datetime, timedelta
from pathlib import Path

LINES = 100_000
PODS = 5_000
START = datetime(2025, 1, 1, tzinfo=UTC)


def copy_node(bundle: Path, nodes: int, target: Path) -> None:
    """Copies the packed bytes, since deflating gigabytes anew would take longer than the benchmark."""
    data = bundle.read_bytes()
    entries = zipfile.ZipFile(bundle).infolist()
    node = next(entry.filename.split("/")[0] for entry in entries if entry.filename.endswith("/dmesg.log"))
    named = [(entry.filename, entry) for entry in entries if "kubernetesResources/" in entry.filename]
    own = [entry for entry in entries if entry.filename.startswith(f"{node}/")]
    named += [(f"node-{number}{entry.filename.removeprefix(node)}", entry) for number in range(nodes) for entry in own]
    with target.open("wb") as out, zipfile.ZipFile(out, "w") as archive:
        for name, entry in named:
            start = entry.header_offset + 30 + sum(struct.unpack_from("<HH", data, entry.header_offset + 26))
            copy = zipfile.ZipInfo(name)
            copy.compress_type, copy.CRC, copy.header_offset = entry.compress_type, entry.CRC, out.tell()
            copy.compress_size, copy.file_size = entry.compress_size, entry.file_size
            out.write(copy.FileHeader() + data[start:start + entry.compress_size])
            archive.filelist.append(copy)
        archive.start_dir = out.tell()


def plain_log(bundle: Path, megabytes: int, target: Path) -> None:
    """All the bundle's logs, over and over."""
    archive = zipfile.ZipFile(bundle)
    logs = b"".join(archive.read(name) for name in archive.namelist() if name.endswith(".log"))
    with target.open("wb") as out:
        out.writelines([logs] * round(megabytes * 1e6 / len(logs)))
        # Or the kernel would write it out during the first runs.
        os.fsync(out.fileno())


def paste(bundle: Path) -> str:
    """The last 20 lines of dmesg that look like errors."""
    archive = zipfile.ZipFile(bundle)
    dmesg = archive.read(next(name for name in archive.namelist() if name.endswith("/dmesg.log")))
    lines = [line for line in dmesg.decode(errors="replace").splitlines() if re.search("error|fail", line)]
    return "\n".join(lines[-20:]) + "\n"


def triple_signatures(source: Path, target: Path) -> None:
    """Three more of each signature, with the same words in another order: as common in logs, but seldom a match."""
    target.mkdir()
    for path in source.rglob("*.toml"):
        text = path.read_text().split("[[test]]")[0]
        for turn in (1, 2, 3):
            def reorder(literal: re.Match[str], turn: int = turn) -> str:
                words = literal[2].split(" ")
                cut = turn % len(words)
                return f"{literal[1]}{' '.join(words[cut:] + words[:cut]) if cut else f'{literal[2]} v{turn}'}{literal[1]}"

            def vary(key: re.Match[str]) -> str:
                return re.sub(r"""(["'])((?:\\.|(?!\1).)+)\1""", reorder, key[0])

            varied = re.sub(r"(?ms)^contains = (\[.*?\]$|.*?$)", vary, text)
            varied = re.sub(r'(?m)^id = "(.*)"', rf'id = "\1-copy{turn}"', varied)
            (target / f"{path.stem}-copy{turn}.toml").write_text(varied)


def word(number: int) -> str:
    return "".join(chr(ord("a") + int(digit)) for digit in str(number))


def one_entry(name: str, lines: Callable[[int], Iterator[str]]) -> Callable[[Path, int], None]:
    def build(target: Path, scale: int) -> None:
        with zipfile.ZipFile(target, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive, archive.open(name, "w") as entry:
            entry.writelines(line.encode() for line in lines(scale))

    return build


def dmesg(message: Callable[[int], str]) -> Callable[[Path, int], None]:
    def lines(scale: int) -> Iterator[str]:
        for number in range(LINES * scale):
            yield f"user: warning: [{START + timedelta(seconds=number):%Y-%m-%dT%H:%M:%S}Z]: [talos] {message(number)}\n"

    return one_entry("10.0.0.1/dmesg.log", lines)


def pods(scale: int) -> Iterator[str]:
    yield "items:\n"
    for number in range(PODS * scale):
        yield (
            f"- metadata:\n    name: web-{number}\n    namespace: kube-system\n  spec:\n    nodeName: node-{number % 50}\n"
            "    containers:\n    - name: web\n      env:\n"
            + "".join(f"      - name: SETTING_{index}\n        value: some-value-{index}\n" for index in range(40))
            + "  status:\n    phase: Running\n    containerStatuses:\n    - name: web\n      ready: false\n"
            "      restartCount: 9\n      state:\n        waiting:\n          reason: CrashLoopBackOff\n"
        )


WORST_CASES = {
    "every line matches": dmesg(lambda _: 'controller failed {"controller": "a.B", "error": "etcdserver: request timed out"}'),
    "every line a new error": dmesg(lambda number: f"the {word(number)} widget failed to turn"),
    "100,000 subjects": dmesg(lambda number: f"service[ext-{word(number)}](Running): Health check failed: no answer"),
    "5,000 pods": one_entry("kubernetesResources/systemPods.yaml", pods),
}
