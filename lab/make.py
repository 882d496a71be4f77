#!/usr/bin/env python3
"""Break real programs, one fault at a time, each in a sandbox whose only network is its own loopback."""

import argparse
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import pki
from catalogue import LAB, faults

ETCD_SECRETS = "/system/secrets/etcd"
ENVIRONMENT = {
    "PATH": f"/opt/programs/bin:{sys.base_prefix}/bin:/usr/bin:/usr/sbin:/bin:/sbin",
    "HOME": "/root",
    "GOMAXPROCS": "1",
    "KUBECONFIG": "/system/secrets/clients/admin.kubeconfig",
    "ETCDCTL_ENDPOINTS": "https://127.0.0.1:2379",
    "ETCDCTL_CACERT": f"{ETCD_SECRETS}/ca.crt",
    "ETCDCTL_CERT": f"{ETCD_SECRETS}/server.crt",
    "ETCDCTL_KEY": f"{ETCD_SECRETS}/server.key",
}


def sandbox(programs: Path, secrets: Path, out: Path) -> list[str]:
    """Only `out` is writable, since a kubelet would set sysctls and cgroups. Every process ends with the first."""
    command = [str(programs / "bin/bwrap"), "--unshare-all", "--unshare-user", "--die-with-parent", "--uid", "0", "--gid", "0"]
    command += ["--cap-drop", "ALL", "--cap-add", "CAP_NET_ADMIN", "--cap-add", "CAP_SYS_ADMIN", "--hostname", "talos-cp-1"]
    command += ["--proc", "/proc", "--ro-bind", "/proc/sys", "/proc/sys", "--dev", "/dev", "--dir", "/tmp", "--dir", "/root"]
    for path in ["/usr", "/bin", "/sbin", "/lib", "/lib64", "/sys", "/etc/ssl", "/etc/alternatives", sys.base_prefix]:
        command += ["--ro-bind-try", path, path]
    for source, target in [(programs, "/opt/programs"), (secrets, "/system/secrets"), (LAB, "/opt/lab")]:
        command += ["--ro-bind", str(source), target]
    command += ["--size", str(1 << 30), "--tmpfs", "/var", "--size", str(100 << 20), "--tmpfs", "/var/mnt/small"]
    return [*command, "--bind", str(out), "/out", "--chdir", "/root"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("programs", type=Path, help="the conda environment that holds the programs")
    parser.add_argument("out", type=Path, help="gets a folder for each fault")
    parser.add_argument("ids", nargs="*", help="the faults to make (default: all)")
    options = parser.parse_args()
    known = faults()
    if unknown := [name for name in options.ids if name not in known]:
        parser.error(f"no such fault: {', '.join(unknown)}")
    failed = False
    with tempfile.TemporaryDirectory() as secrets:
        pki.create(Path(secrets))
        for name in options.ids or known:
            out = options.out.resolve() / name
            shutil.rmtree(out, ignore_errors=True)
            out.mkdir(parents=True)
            command = sandbox(options.programs.resolve(), Path(secrets), out)
            command += [str(Path(sys.executable).resolve()), "/opt/lab/node.py", name]
            began = time.monotonic()
            result = subprocess.run(command, env=ENVIRONMENT, stdin=subprocess.DEVNULL, capture_output=True, text=True, check=False)
            failed |= bool(result.returncode)
            outcome = f"FAILED: {result.stderr.strip()}" if result.returncode else "made"
            print(f"{name} ({time.monotonic() - began:.0f} s): {outcome}", flush=True)
    sys.exit(failed)


if __name__ == "__main__":
    main()
