#!/usr/bin/env python3
"""Run scripts/upstream_drift.py on a tiny history of Talos."""

import os
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

SCRIPT = Path(__file__).resolve().parent.parent / "scripts/upstream_drift.py"
BLOB = "https://github.com/siderolabs/talos/blob"
TYPES = "pkg/machinery/config/types"
ENVIRONMENT = {name: value for name, value in os.environ.items() if not name.startswith("GIT_")}
ENVIRONMENT |= {"GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1"}

KEPT = """
// "only a comment says this"
fmt.Errorf("widget %q has jammed after %d turns: %w", name, turns, err)
errors.New("the spring " +
    "is loose")
log.Print("cannot wind the spring of " + name)
fmt.Errorf("failed to get %s", thing)
const WidgetType = resource.Type("Widgets.toy.talos.dev")
"""
OLD = 'errors.New("the crank fell off")\nconst CrankType = resource.Type("Cranks.toy.talos.dev")\n'
NEW = """
errors.New("the battery has run flat")
fmt.Errorf("motor %s draws too much current", name)
fmt.Errorf("error listing all the motors: %w", err)
const MotorType = resource.Type("Motors.toy.talos.dev")
"""
STRUCTS = """type Config struct {
\tMachine *Machine `yaml:"machine"`
}
type Machine struct {
\tWidgets map[string]*Widget `yaml:"widgets,omitempty"`
%s}
type Widget struct {
\tSize int `yaml:"size"`
}
"""
RELEASES = {
    "v1.0.0": {
        "toy.go": KEPT + OLD + 'errors.New("a short-lived wording")',
        "toy_test.go": 'errors.New("only a test says this")',
        f"{TYPES}/v1alpha1/types.go": STRUCTS % '\tCrank bool `yaml:"crank"`\n',
        f"{TYPES}/toy/kind.go": 'const CrankKind = "CrankConfig"',
    },
    "v1.0.1": {"toy.go": KEPT + OLD},
    "v1.1.0-rc.0": {
        "toy.go": KEPT + NEW,
        f"{TYPES}/v1alpha1/types.go": STRUCTS % "",
        f"{TYPES}/toy/kind.go": 'const MotorKind = "MotorConfig"',
    },
}
TRUE = f"""
aliases = ["old-name"]
explains = ["@toys"]
fix = "{{{{wind}}}} Set `machine.widgets.<name>.size: 3` or `MotorConfig`, then `talosctl -n {{node}} get widget`."
links = ["{BLOB}/v1.0.0/toy.go#L3"]
[[match]]
contains = [
  'widget "left" has jammed after 3 tu', "turns: the spring is loose", "wind the spring of w1",
  "is loose: no space left on device", "draws too much current", "kernel's own words",
]
sources = ["@talos"]
[[match]]
contains = "the kubelet's own words"
sources = ["kubelet"]
[[match]]
resource = "widgets.toy"
[[test]]
input = "kern: err: [2025-01-01T00:00:00Z]: kernel's own words"
"""
STALE = f"""
fix = "`machine.crank`, `machine.widgets.a.colour`, `CrankConfig`, `talosctl get gears`"
links = ["{BLOB}/v1.0.0/moved.go", "{BLOB}/v9.9.9/toy.go"]
[[match]]
contains = [
  "the crank fell off", "a short-lived wording", "only a test says this", "only a comment says this",
  "failed to get lunch", "is loose: nonsense", "has jammed after 3 years",
]
[[suspect]]
confirm = [{{ resource = "cranks.toy" }}]
"""
FOREIGN = 'links = ["https://github.com/etcd-io/etcd/blob/main/a.go"]\n[[match]]\ncontains = "what etcd says"\n'


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)


def git(folder, *arguments):
    identity = ("-c", "user.name=test", "-c", "user.email=test@example.com")
    subprocess.run(["git", "-C", folder, *identity, *arguments], check=True, capture_output=True, env=ENVIRONMENT)


class Drift(unittest.TestCase):
    def setUp(self):
        self.root = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.clone = self.root / "talos"
        git(self.root, "init", "talos")
        for tag, files in RELEASES.items():
            write(self.clone, files)
            git(self.clone, "add", ".")
            git(self.clone, "commit", "-m", tag)
            git(self.clone, "tag", tag)
        reviewed = '["widgets.toy"]\naliases = ["widget"]\n["motors.toy"]\n'
        write(
            self.root,
            {"signatures/a/b/true.toml": TRUE, "signatures/a/etcd.toml": FOREIGN, "data/talos-resources.toml": reviewed},
        )

    def run_on(self, clone):
        command = [sys.executable, SCRIPT, clone, "--root", self.root]
        return subprocess.run(command, check=False, capture_output=True, text=True, env=ENVIRONMENT)

    def test_a_true_database_gets_only_news(self):
        result = self.run_on(self.clone)
        self.assertEqual((result.stdout, result.returncode), ('talos/toy.go: new-message: "the battery has run flat"\n', 0))

    def test_every_kind_of_drift_is_listed(self):
        write(self.root, {"signatures/s.toml": STALE, "data/talos-resources.toml": '["widgets.toy"]\naliases = ["widget"]'})
        result = self.run_on(self.clone)
        self.assertEqual(
            [line.removeprefix("signatures/s.toml: ") for line in result.stdout.splitlines()],
            [
                'unprinted: "failed to get lunch"',
                'unprinted: "has jammed after 3 years"',
                'unprinted: "is loose: nonsense", for "nonsense"',
                'unprinted: "only a comment says this"',
                'unprinted: "only a test says this"',
                f"dead-link: {BLOB}/v1.0.0/moved.go",
                f"dead-link: {BLOB}/v9.9.9/toy.go",
                "unknown-name: config key machine.widgets.a.colour",
                "unknown-name: resource gears",
                "data/talos-resources.toml: new-resource: motors.toy",
                'dropped: "a short-lived wording", last seen in 1.0.0',
                'dropped: "the crank fell off", last seen in 1.0.1',
                "gone: config document CrankConfig, last seen in 1.0.1",
                "gone: config key machine.crank, last seen in 1.0.1",
                "gone: resource cranks.toy, last seen in 1.0.1",
                'talos/toy.go: new-message: "the battery has run flat"',
            ],
        )
        self.assertEqual(result.returncode, 1)

    def test_a_bare_clone_gives_the_same_and_neither_changes(self):
        write(self.root, {"signatures/s.toml": STALE})
        git(self.root, "clone", "--bare", "talos", "bare")
        before = {path: path.stat().st_mtime_ns for path in self.root.rglob("*")}
        self.assertEqual(self.run_on(self.root / "bare").stdout, self.run_on(self.clone).stdout)
        self.assertEqual({path: path.stat().st_mtime_ns for path in self.root.rglob("*")}, before)

    def test_bad_input_is_refused(self):
        git(self.root, "init", "empty")
        write(self.root, {"signatures/broken.toml": "id ="})
        for clone, reason in [("empty", "no release tags"), ("absent", "absent"), ("talos", "broken.toml")]:
            result = self.run_on(self.root / clone)
            self.assertEqual(result.returncode, 2)
            self.assertIn(reason, result.stderr)


if __name__ == "__main__":
    unittest.main()
