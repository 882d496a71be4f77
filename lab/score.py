#!/usr/bin/env python3
"""Score a talosdiag binary on the logs that make.py saved, and print each answer."""

import argparse
import json
import re
import subprocess
from collections import Counter
from pathlib import Path
from typing import Any

from catalogue import PASTE, Fault, faults

Finding = dict[str, Any]
OUTCOMES = ["right", "general", "wrong", "nothing"]


def alarms(binary: str, folder: Path) -> list[Finding]:
    bundle = folder / "bundle"
    path = bundle / PASTE if (bundle / PASTE).exists() else bundle
    run = subprocess.run([binary, str(path), "--format", "json", "--redact", "none"], check=True, capture_output=True)
    report = json.loads(run.stdout)
    return [row for row in report["findings"] if row["state"] in ("active", "recurring") and row["severity"] != "info"]


def quotes(finding: Finding, fault: Fault) -> bool:
    return any(re.search(fault.decisive, item["text"]) for item in finding["evidence"])


def is_general(binary: str, signature: str) -> bool:
    shown = subprocess.run([binary, "signatures", "show", signature], check=True, capture_output=True, text=True).stdout
    return bool(re.search(rf"^{re.escape(signature)} \(.*\bgeneral\b", shown, re.MULTILINE))


def judge(fault: Fault, answers: list[Finding], binary: str) -> str:
    specific = [row for row in answers if not is_general(binary, row["id"])]
    if any(re.search(fault.mentions, f"{row['cause']} {row['fix']}", re.IGNORECASE | re.DOTALL) for row in specific):
        return "right"
    return "wrong" if specific else "general" if answers else "nothing"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary")
    parser.add_argument("out", type=Path, help="the folder that make.py filled")
    parser.add_argument("--answers", action="store_true", help="print the true cause, and each finding's cause and fix")
    options = parser.parse_args()
    made = [fault for fault in faults().values() if (options.out / fault.id / "made.json").exists()]
    if not made:
        parser.error(f"make.py has made no fault in {options.out}")
    noise = {row["id"] for fault in made if fault.kind == "healthy" for row in alarms(options.binary, options.out / fault.id)}
    counts: Counter[tuple[str, str]] = Counter()
    for fault in made:
        if fault.kind == "healthy":
            continue
        answers = [row for row in alarms(options.binary, options.out / fault.id) if row["id"] not in noise or quotes(row, fault)]
        outcome = judge(fault, answers, options.binary)
        counts[fault.kind, outcome] += 1
        print(f"{outcome:8}{fault.id}: {', '.join(row['id'] for row in answers)}")
        if options.answers:
            print(f"    true cause: {fault.cause}")
            for row in answers:
                print(f"    {row['title']}\n      {row['cause']}\n      {row['fix']}")
    print(f"\nRaised with nothing broken, and left out above: {', '.join(sorted(noise)) or 'none'}")
    for kind in ("quiet", "exits"):
        print(f"{kind}: {', '.join(f'{counts[kind, outcome]} {outcome}' for outcome in OUTCOMES)}")


if __name__ == "__main__":
    main()
