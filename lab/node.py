"""Acts out one fault inside the sandbox, and saves the logs in /out as a bundle would hold them."""

import json
import re
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from datetime import UTC, datetime
from pathlib import Path

from catalogue import PASTE, Fault, Step, faults, programs

ADDRESS = "10.5.0.2"
BUNDLE = Path("/out/bundle")
START_SECONDS = 60
LINGER_SECONDS = 2  # for the lines that follow the decisive one
BUILD_FOLDER = re.compile(r"/home/conda/feedstock_root/build_artifacts/[^/]+/(work|[^/]*env[^/]*)")  # in stack traces
PROGRAMS = programs()


def until(holds: Callable[[], bool], seconds: float) -> bool:
    deadline = time.monotonic() + seconds
    while not holds():
        if time.monotonic() > deadline:
            return False
        time.sleep(0.5)
    return True


def write(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)


def shell(command: str) -> subprocess.CompletedProcess[str]:
    return subprocess.run(
        ["bash", "-ec", command], stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, timeout=90, check=False
    )


class Service:
    """A running program, and its output with the time of each line."""

    def __init__(self, step: Step) -> None:
        self.program = PROGRAMS[step.start]
        if self.program.config_path:
            write(Path(self.program.config_path), json.dumps(self.program.config | step.config, indent=1))
        flags = [f"--{name}={value}" for name, value in (self.program.args | step.args).items()]
        self.process = subprocess.Popen(
            [self.program.command, *flags], stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, errors="replace"
        )
        self.lines: list[tuple[datetime, str]] = []
        self.reader = threading.Thread(target=self.read, daemon=True)
        self.reader.start()

    def read(self) -> None:
        for line in self.process.stdout or []:
            self.lines.append((datetime.now(UTC), BUILD_FOLDER.sub("/go/src", line.rstrip("\n"))))

    def running(self) -> bool:
        return self.reader.is_alive()

    def log(self) -> tuple[str, str]:
        """The path in a bundle, and the text. A pod's lines carry the CRI's prefix."""
        path, lines = self.program.log, list(self.lines)
        if not path.startswith("kubernetes-logs/"):
            return f"{ADDRESS}/{path}", "".join(f"{line}\n" for _, line in lines)
        if not self.running():
            path = path.replace(".log", "-exited.log")
        return f"{ADDRESS}/{path}", "".join(f"{at:%Y-%m-%dT%H:%M:%S.%fZ} stderr F {line}\n" for at, line in lines)


class Node:
    def __init__(self) -> None:
        self.services: dict[str, Service] = {}
        self.pasted = ""

    def take(self, step: Step) -> None:
        if step.write:
            write(Path(step.write), step.text)
        elif step.start:
            self.start(step)
        elif step.stop:
            self.services[step.stop].process.kill()
            self.services[step.stop].reader.join()
        elif step.serve:
            subprocess.Popen(["bash", "-c", step.serve], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
            time.sleep(1)
        elif step.paste:
            self.pasted += shell(step.paste).stdout
        elif (result := shell(step.run)).returncode:
            raise RuntimeError(f"{step.run}: {result.stdout}")

    def start(self, step: Step) -> None:
        service = self.services[step.start] = Service(step)
        if step.wait and not until(lambda: not service.running() or not shell(service.program.ready).returncode, START_SECONDS):
            raise RuntimeError(f"{step.start} did not become ready")

    def log(self, program: str) -> tuple[str, str]:
        return (PASTE, self.pasted) if self.pasted else self.services[program].log()

    def act_out(self, fault: Fault) -> None:
        for step in fault.steps:
            self.take(step)

        def shown() -> bool:
            return bool(re.search(fault.decisive, self.log(fault.program)[1]))

        def running() -> bool:
            return not self.pasted and self.services[fault.program].running()

        until(lambda: shown() or not running(), fault.patience)
        until(lambda: not running(), fault.patience if fault.kind == "exits" else LINGER_SECONDS)
        if not shown():
            raise RuntimeError("the decisive line did not appear")
        if running() == (fault.kind == "exits"):
            raise RuntimeError(f"{fault.program} {'kept running' if running() else 'exited'}")

    def save(self) -> None:
        logs = [service.log() for service in self.services.values() if service.program.log]
        for path, text in [(PASTE, self.pasted)] if self.pasted else logs:
            write(BUNDLE / path, text)


def main() -> None:
    fault, node = faults()[sys.argv[1]], Node()
    subprocess.run(["ip", "address", "add", f"{ADDRESS}/32", "dev", "lo"], check=True)
    write(Path("/etc/hosts"), f"127.0.0.1 localhost\n{ADDRESS} talos-cp-1\n")
    write(Path("/etc/resolv.conf"), "nameserver 127.0.0.53\n")
    write(Path("/etc/passwd"), "root:x:0:0::/root:/bin/sh\n")
    write(Path("/etc/machine-id"), f"{1:032x}\n")
    write(Path("/etc/os-release"), 'PRETTY_NAME="Talos"\n')
    write(Path("/etc/cni/net.d/10-lab.conflist"), '{"cniVersion": "1.0.0", "name": "lab", "plugins": [{"type": "loopback"}]}')
    Path("/etc/kubernetes/manifests").mkdir(parents=True)
    try:
        node.act_out(fault)
    except (RuntimeError, subprocess.TimeoutExpired) as error:
        sys.exit(str(error))
    finally:
        node.save()
    flag = "version --client --short" if fault.program == "talosctl" else "--version"
    version = re.search(r"\d+\.\d+\.\d+", shell(f"{fault.program} {flag}").stdout)
    write(Path("/out/made.json"), json.dumps({"version": version and version[0], "log": node.log(fault.program)[0]}))


if __name__ == "__main__":
    main()
