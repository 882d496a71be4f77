"""Opens bundles that the real `age` encrypted to real SSH keys. Usage: ssh_keys.py TALOSDIAG"""

import json
import os
import pty
import shutil
import subprocess
import sys
import tempfile
import time
import unittest
from pathlib import Path

BINARY = str(Path(sys.argv.pop(1)).resolve())
DEMO = Path(__file__).resolve().parent.parent / "testdata/demo"


class SshKeys(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def command_for(self, key_type, passphrase, *age_flags):
        key, locked = self.folder / key_type, self.folder / "support.zip.age"
        subprocess.run(["ssh-keygen", "-q", "-t", key_type, "-N", passphrase, "-f", key], check=True)
        plain = shutil.make_archive(str(self.folder / "plain"), "zip", DEMO)
        subprocess.run(["age", *age_flags, "-R", f"{key}.pub", "-o", locked, plain], check=True)
        return [BINARY, str(locked), "-i", str(key), "-o", str(self.folder / "report.json")]

    def first_finding(self):
        return json.loads((self.folder / "report.json").read_text())["findings"][0]["id"]

    def on_terminal(self, command, typed):
        child, terminal = pty.fork()
        if child == 0:
            os.execv(command[0], command)
        shown = os.read(terminal, 4096)
        time.sleep(0.5)  # The prompt comes just before echo is turned off.
        os.write(terminal, typed)
        try:
            while more := os.read(terminal, 4096):
                shown += more
        except OSError:
            pass  # How Linux says that the other side has closed.
        os.close(terminal)
        return os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]), shown.decode()

    def test_both_key_types_and_armour(self):
        for key_type, flags in [("ed25519", []), ("rsa", ["--armor"])]:
            subprocess.run(self.command_for(key_type, "", *flags), check=True, capture_output=True)
            self.assertEqual(self.first_finding(), "time-not-synced")

    def test_the_passphrase_is_asked_for_on_the_terminal(self):
        command = self.command_for("ed25519", "open sesame")
        status, shown = self.on_terminal(command, b"wrong\n")
        self.assertEqual((status, "the passphrase is wrong" in shown), (2, True))
        status, shown = self.on_terminal(command, b"open sesame\n")
        self.assertEqual((status, "Passphrase for" in shown), (0, True))
        self.assertEqual(self.first_finding(), "time-not-synced")

    def test_without_a_terminal_it_says_so(self):
        command = self.command_for("ed25519", "open sesame")
        run = subprocess.run(command, capture_output=True, text=True, start_new_session=True, check=False)
        self.assertEqual((run.returncode, "no terminal" in run.stderr), (2, True))


unittest.main()
