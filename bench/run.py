#!/usr/bin/env python3
"""Measure talosdiag against ugrep, rg and inflation alone. Needs Linux, Python 3.11, ugrep, rg, unzip and GNU time.

  bench/run.py target/release/talosdiag BUNDLE.zip [--only NAME ...]

The larger inputs are built from the bundle's first node. Commands alternate, and each figure is a median.
"""

import argparse
import json
import os
import shlex
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import inputs

Command = list[str]


@dataclass
class Measure:
    seconds: list[float]
    peak_mb: float = 0

    def median(self) -> float:
        return statistics.median(self.seconds)

    def over(self, other: "Measure") -> float:
        return statistics.median(ours / theirs for ours, theirs in zip(self.seconds, other.seconds, strict=True))


class Bench:
    def __init__(self, binary: Path, bundle: Path, folder: Path, runs: int) -> None:
        self.binary, self.bundle, self.folder, self.runs = str(binary.resolve()), bundle, folder, runs
        listing = subprocess.run([self.binary, "signatures", "list", "-f", "json"], capture_output=True, check=True)
        self.literals = sorted({text for row in json.loads(listing.stdout) for text in row["literals"]})
        self.literal_file = folder / "literals.txt"
        self.literal_file.write_text("\n".join(self.literals) + "\n")

    def measure(self, commands: list[Command], runs: int) -> list[Measure]:
        measures = [Measure([]) for _ in commands]
        peak = self.folder / "peak"
        for _ in range(runs):
            for command, measure in zip(commands, measures, strict=True):
                # Output goes to a file, since grep stops at the first match when it writes to /dev/null. GNU time
                # takes the peak, since a child of this process would start with this process's.
                with (self.folder / "stdout").open("wb") as out:
                    start = time.perf_counter()
                    status = subprocess.run(["time", "-f", "%M", "-o", peak, *command], stdout=out, stderr=out, check=False)
                    measure.seconds.append(time.perf_counter() - start)
                if status.returncode > 1:
                    sys.exit(f"{shlex.join(command)} failed: {(self.folder / 'stdout').read_text()[-500:]}")
                measure.peak_mb = max(measure.peak_mb, int(peak.read_text().split()[-1]) / 1024)
        return measures

    def talosdiag(self, path: Path, *flags: str) -> Command:
        return [self.binary, str(path), "-o", str(self.folder / "report.html"), *flags]

    def copies(self, nodes: int) -> Path:
        path = self.folder / f"{nodes}-nodes.zip"
        if not path.exists():
            inputs.copy_node(self.bundle, nodes, path)
        return path

    def plain(self, megabytes: int) -> Path:
        path = self.folder / f"{megabytes}.log"
        if not path.exists():
            inputs.plain_log(self.bundle, megabytes, path)
        return path

    def archive(self, name: str, path: Path, runs: int) -> None:
        unpack = 'rm -rf "$2"; unzip -qo "$1" -d "$2" && rg -c -F -f "$3" "$2"'
        others = {
            "ugrep with one word": ["ugrep", "-z", "-c", "-F", "error", str(path)],
            "ugrep with the literals": ["ugrep", "-z", "-c", "-F", "-f", str(self.literal_file), str(path)],
            "unzip + rg": ["sh", "-c", unpack, "sh", str(path), str(self.folder / "unpacked"), str(self.literal_file)],
            "inflation (unzip -t)": ["unzip", "-tq", str(path)],
        }
        self.against_others(name, path, others, runs)

    def plain_log(self) -> None:
        path = self.plain(350)
        others = {"rg with the literals": ["rg", "-c", "-F", "-f", str(self.literal_file), str(path)]}
        self.against_others("a plain log of 350 MB", path, others, self.runs)

    def streams(self) -> None:
        path = str(self.plain(1000))
        commands = {
            "redact": [self.binary, "redact", path, "-o", str(self.folder / "copy.zip")],
            "logs --summary": [self.binary, "logs", path, "--summary"],
        }
        for name, measure in zip(commands, self.measure(list(commands.values()), 1), strict=True):
            print(f"{name} on a plain log of 1 GB: {measure.median():.1f} s, {measure.peak_mb:.0f} MB")

    def against_others(self, name: str, path: Path, others: dict[str, Command], runs: int) -> None:
        ours, *theirs = self.measure([self.talosdiag(path), *others.values()], runs)
        ratios = [f"{ours.over(other):.2f} of {label} ({other.median():.3f} s)" for label, other in zip(others, theirs, strict=True)]
        page_mb = (self.folder / "report.html").stat().st_size / 1e6
        print(f"{name}: {ours.median():.3f} s, {ours.peak_mb:.0f} MB, page {page_mb:.1f} MB; {', '.join(ratios)}")

    def against_itself(self, name: str, command: Command, base: Command) -> None:
        ours, theirs = self.measure([command, base], self.runs)
        print(f"{name}: {ours.over(theirs):.2f} times ({ours.median():.3f} s and {ours.peak_mb:.0f} MB"
              f" against {theirs.median():.3f} s and {theirs.peak_mb:.0f} MB)")

    def paste(self) -> None:
        path = self.folder / "paste.txt"
        path.write_text(inputs.paste(self.bundle))
        (ours,) = self.measure([self.talosdiag(path)], 10 * self.runs)
        print(f"20-line paste: {ours.median() * 1000:.0f} ms, {ours.peak_mb:.0f} MB")

    def more_signatures(self) -> None:
        folder = self.folder / "signatures"
        inputs.triple_signatures(Path(__file__).parent.parent / "signatures", folder)
        fifty = self.copies(50)
        self.against_itself("4 times the signatures", self.talosdiag(fifty, "--signatures", str(folder)), self.talosdiag(fifty))

    def worst_cases(self) -> None:
        for name, build in inputs.WORST_CASES.items():
            small, large = self.folder / "small.zip", self.folder / "large.zip"
            build(small, 1)
            build(large, 10)
            self.against_itself(f"{name}, 10 times the size", self.talosdiag(large), self.talosdiag(small))

    def parts(self) -> dict[str, Callable[[], None]]:
        def on(nodes: int, *flags: str) -> Command:
            return self.talosdiag(self.copies(nodes), *flags)

        return {
            "bundle": lambda: self.archive("the bundle", self.bundle, 3 * self.runs),
            "50": lambda: self.archive("50 nodes", self.copies(50), self.runs),
            "500": lambda: self.against_itself("500 nodes against 50", on(500), on(50)),
            "plain": self.plain_log,
            "streams": self.streams,
            "paste": self.paste,
            "threads": lambda: self.against_itself("1 thread against 2", on(50, "--threads=1"), on(50, "--threads=2")),
            "signatures": self.more_signatures,
            "worst": self.worst_cases,
        }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("binary", type=Path)
    parser.add_argument("bundle", type=Path)
    parser.add_argument("--runs", type=int, default=5)
    parser.add_argument("--only", nargs="+", help="bundle, 50, 500, plain, streams, paste, threads, signatures or worst")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(args.binary, args.bundle, Path(folder), args.runs)
        print(f"{os.cpu_count()} cores, {len(bench.literals)} literals, a binary of {args.binary.stat().st_size / 1e6:.1f} MB")
        parts = bench.parts()
        for name in args.only or parts:
            parts[name]()
            sys.stdout.flush()


if __name__ == "__main__":
    main()
