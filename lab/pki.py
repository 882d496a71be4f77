"""Throwaway certificates and kubeconfigs, laid out as under /system/secrets on a Talos node."""

import json
import subprocess
from datetime import UTC, datetime, timedelta
from pathlib import Path

NAMES = "DNS:localhost,DNS:talos-cp-1,IP:127.0.0.1,IP:10.5.0.2"
API = "kubernetes/kube-apiserver"
NODE = "/O=system:nodes/CN=system:node:talos-cp-1"
VALID, EXPIRED, FUTURE = -1, -368, 2  # the day on which a certificate's year begins
AUTHORITIES = ["etcd/ca", f"{API}/ca", f"{API}/aggregator-ca", "os/ca", "other/ca"]
# path, authority, subject, first day, alternative names
CERTIFICATES = [
    ("etcd/server", "etcd/ca", "/CN=talos-cp-1", VALID, NAMES),
    ("etcd/peer", "etcd/ca", "/CN=talos-cp-1", VALID, NAMES),
    ("etcd/peer-expired", "etcd/ca", "/CN=talos-cp-2", EXPIRED, NAMES),
    ("etcd/peer-moved", "etcd/ca", "/CN=talos-cp-2", VALID, "IP:10.5.0.3"),
    (f"{API}/etcd-client", "etcd/ca", "/CN=kube-apiserver", VALID, NAMES),
    (f"{API}/apiserver", f"{API}/ca", "/CN=kube-apiserver", VALID, NAMES),
    (f"{API}/front-proxy-client", f"{API}/aggregator-ca", "/CN=front-proxy-client", VALID, NAMES),
    ("clients/admin", f"{API}/ca", "/O=system:masters/CN=admin", VALID, NAMES),
    ("clients/kube-controller-manager", f"{API}/ca", "/CN=system:kube-controller-manager", VALID, NAMES),
    ("clients/kube-scheduler", f"{API}/ca", "/CN=system:kube-scheduler", VALID, NAMES),
    ("clients/kubelet", f"{API}/ca", NODE, VALID, NAMES),
    ("clients/expired", f"{API}/ca", "/CN=system:kube-scheduler", EXPIRED, NAMES),
    ("os/admin", "os/ca", "/O=os:admin", VALID, NAMES),
    ("os/admin-expired", "os/ca", "/O=os:admin", EXPIRED, NAMES),
    ("os/apid", "os/ca", "/CN=talos-cp-1", VALID, NAMES),
    ("os/apid-future", "os/ca", "/CN=talos-cp-1", FUTURE, NAMES),
    ("os/apid-unnamed", "os/ca", "/CN=talos-cp-1", VALID, "DNS:talos-cp-1,IP:10.5.0.3"),
    ("other/server", "other/ca", "/CN=server", VALID, NAMES),
]
# Of openssl 3.0's commands, only `ca` takes dates.
SIGNING = """[ca]
default_ca = lab
[lab]
database = index
new_certs_dir = .
rand_serial = yes
unique_subject = no
default_md = sha256
copy_extensions = copy
policy = policy
[policy]
organizationName = optional
commonName = optional
"""


def openssl(folder: Path, command: str) -> None:
    subprocess.run(["openssl", *command.split()], cwd=folder, check=True, capture_output=True)


def new_key(folder: Path, path: str) -> None:
    (folder / path).parent.mkdir(parents=True, exist_ok=True)
    openssl(folder, f"ecparam -name prime256v1 -genkey -noout -out {path}.key")


def day(offset: int) -> str:
    return f"{datetime.now(UTC) + timedelta(days=offset):%Y%m%d%H%M%SZ}"


def kubeconfig(client: str) -> str:
    cluster = {"server": "https://127.0.0.1:6443", "certificate-authority": f"/system/secrets/{API}/ca.crt"}
    user = {"client-certificate": f"/system/secrets/{client}.crt", "client-key": f"/system/secrets/{client}.key"}
    return json.dumps({
        "apiVersion": "v1",
        "kind": "Config",
        "clusters": [{"name": "default", "cluster": cluster}],
        "users": [{"name": "default", "user": user}],
        "contexts": [{"name": "default", "context": {"cluster": "default", "user": "default"}}],
        "current-context": "default",
    })


def create(folder: Path) -> None:
    (folder / "signing.cnf").write_text(SIGNING)
    (folder / "index").touch()
    for path in AUTHORITIES:
        new_key(folder, path)
        openssl(folder, f"req -x509 -key {path}.key -subj /O={path.split('/')[0]} -days 3650 -out {path}.crt")
    for path, authority, subject, first, names in CERTIFICATES:
        new_key(folder, path)
        openssl(folder, f"req -new -key {path}.key -subj {subject} -addext subjectAltName={names} -out request")
        signer = f"-cert {authority}.crt -keyfile {authority}.key -startdate {day(first)} -enddate {day(first + 365)}"
        openssl(folder, f"ca -batch -notext -config signing.cnf {signer} -in request -out {path}.crt")
        if path.startswith("clients/"):
            (folder / f"{path}.kubeconfig").write_text(kubeconfig(path))
    new_key(folder, f"{API}/service-account")
    new_key(folder, "other/service-account")
