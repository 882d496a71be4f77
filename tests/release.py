"""The release workflow, the Homebrew formula and cargo binstall agree on the archives' names."""

import hashlib
import re
import subprocess
import sys
import tempfile
import tomllib
import unittest
from pathlib import Path

PROJECT = Path(__file__).parent.parent
PACKAGE = tomllib.loads((PROJECT / "Cargo.toml").read_text())["package"]
WORKFLOW = (PROJECT / ".github/workflows/release.yml").read_text()
REPOSITORY = "https://example.com/orchard/talosdiag"
TAG = f"v{PACKAGE['version']}"
RELEASE = f"{REPOSITORY}/releases/download/{TAG}"


def archive(target):
    ending = "zip" if "windows" in target else "tar.gz"
    return re.search(rf"dist/(\S+\.{ending})", WORKFLOW)[1].replace("$TARGET", target)


ARCHIVES = {target: archive(target) for target in re.findall(r"target: ([\w-]+)", WORKFLOW)}
SUMS = {name: hashlib.sha256(name.encode()).hexdigest() for name in ARCHIVES.values()}


def formula(tag, sums):
    with tempfile.NamedTemporaryFile("w") as file:
        file.writelines(f"{digest}  {name}\n" for name, digest in sums.items())
        file.flush()
        command = [sys.executable, PROJECT / "scripts/homebrew_formula.py", REPOSITORY, tag, file.name]
        return subprocess.run(command, capture_output=True, text=True, check=False)


class Release(unittest.TestCase):
    def test_the_formula_has_each_unix_archive_with_its_sum(self):
        found = re.findall(r'url "(.+)"\n +sha256 "(.+)"', formula(TAG, SUMS).stdout)
        self.assertEqual(len(found), 4)
        self.assertEqual(dict(found), {f"{RELEASE}/{name}": SUMS[name] for name in SUMS if name.endswith(".tar.gz")})

    def test_a_wrong_tag_or_a_missing_archive_stops_the_release(self):
        for result, words in [(formula("v0.0.0", SUMS), "not the package's version"), (formula(TAG, {}), "has no")]:
            self.assertEqual(result.returncode, 1)
            self.assertIn(words, result.stderr)

    def test_binstall_asks_for_each_archive(self):
        binstall = PACKAGE["metadata"]["binstall"]
        for target, name in ARCHIVES.items():
            settings = binstall | binstall["overrides"].get(target, {})
            template = settings["pkg-url"].replace(" ", "")
            self.assertEqual(template.format(repo=REPOSITORY, target=target, **PACKAGE), f"{RELEASE}/{name}")
            self.assertEqual(settings["pkg-fmt"], "zip" if name.endswith(".zip") else "tgz")


if __name__ == "__main__":
    unittest.main()
