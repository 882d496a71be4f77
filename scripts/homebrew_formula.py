"""Prints the Homebrew formula for a release: homebrew_formula.py REPOSITORY_URL TAG SHA256SUMS"""

import json
import sys
import tomllib
from pathlib import Path

SYSTEMS = {"macos": "apple-darwin", "linux": "unknown-linux-musl"}
PROCESSORS = {"arm": "aarch64", "intel": "x86_64"}


def downloads(release: str, sums: dict[str, str]) -> str:
    blocks = []
    for system, suffix in SYSTEMS.items():
        lines = [f"  on_{system} do"]
        for processor, prefix in PROCESSORS.items():
            archive = f"talosdiag-{prefix}-{suffix}.tar.gz"
            if archive not in sums:
                sys.exit(f"the release has no {archive}")
            lines += [f"    on_{processor} do", f'      url "{release}/{archive}"']
            lines += [f'      sha256 "{sums[archive]}"', "    end"]
        blocks.append("\n".join([*lines, "  end"]))
    return "\n\n".join(blocks)


def formula(repository: str, tag: str, sums: dict[str, str]) -> str:
    package = tomllib.loads((Path(__file__).parent.parent / "Cargo.toml").read_text())["package"]
    # cargo binstall derives the tag from the version.
    if tag != f"v{package['version']}":
        sys.exit(f"the tag {tag} is not the package's version, v{package['version']}")
    return f"""class Talosdiag < Formula
  desc "Diagnoses Talos Linux support bundles and pasted logs"
  homepage "{repository}"
  version "{package["version"]}"
  license any_of: {json.dumps(package["license"].split(" OR "))}

{downloads(f"{repository}/releases/download/{tag}", sums)}

  def install
    bin.install "talosdiag"
    generate_completions_from_executable(bin/"talosdiag", "completions")
    (man1/"talosdiag.1").write Utils.safe_popen_read(bin/"talosdiag", "man")
  end

  test do
    assert_match version.to_s, shell_output("#{{bin}}/talosdiag --version")
  end
end"""


if __name__ == "__main__":
    if len(sys.argv) != 4:
        sys.exit(__doc__)
    rows = (line.split() for line in Path(sys.argv[3]).read_text().splitlines())
    print(formula(sys.argv[1], sys.argv[2], {name: digest for digest, name in rows}))
