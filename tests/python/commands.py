"""Running the commands on the inputs of conftest.py."""

import json
import os
import re
import subprocess
from contextlib import contextmanager
from pathlib import Path

import pytest

DISVIS = ["disvis", "receptor.pdb", "ligand.pdb", "links.txt", "-a", "36", "-vs", "2"]
POWERFIT = ["powerfit", "map.mrc", "8", "model.pdb", "-a", "36"]
MANY_FITS = ["powerfit", "map.mrc", "8", "ligand.pdb", "-a", "63", "-nl"]
both_commands = pytest.mark.parametrize("command", [DISVIS, POWERFIT], ids=lambda c: c[0])


def overriding(words):
    """Lets a test change a flag of a command above by giving it again, as a user may not."""
    start = next((i for i, w in enumerate(words) if w in ("disvis", "powerfit", "sixdock")), 0)
    own = list(words[start:])  # Not a launcher's, such as the -n of mpirun.
    for flag in ("-a", "-vs", "-d", "-n", "-p"):
        while own.count(flag) > 1:
            first = own.index(flag)
            del own[first : first + 2]
    return [*words[:start], *own]


def run(*words, env=None, **options):
    return subprocess.run(
        overriding(words),
        capture_output=True,
        encoding="utf-8",
        errors="replace",
        env=os.environ | (env or {}),
        timeout=300,
        **options,
    )


def succeed(*words, **options):
    done = run(*words, **options)
    assert done.returncode == 0, done.stderr
    return done


def without_doubts(stderr):
    """Two links cannot vouch for each other, so the small search always warns of them."""
    doubts = ("warning: Undecided: restraint", "warning: Of the kept restraints")
    return "".join(line for line in stderr.splitlines(keepends=True) if not line.startswith(doubts))


def fail(*words, **options):
    """Returns the message, which must be one line."""
    done = run(*words, **options)
    assert done.returncode in (1, 2)
    message = without_doubts(done.stderr)
    assert message.startswith(f"{words[0]}: error: ")
    assert message.count("\n") == 1, message
    return message


@contextmanager
def started(*words, **streams):
    streams = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE} | streams
    with subprocess.Popen(overriding(words), **streams) as process:
        try:
            yield process
        finally:
            process.kill()


def contents(folder):
    """Everything below a folder, hidden or not."""
    paths = Path(folder).rglob("*")
    return {str(p.relative_to(folder)): p.is_file() and p.read_bytes() for p in paths}


def results(folder):
    """Without the files that record how and when a run was made."""
    records = ("disvis.log", "powerfit.log", "dock.log", "fit.log", "args.json", "view.cxc")
    records += ("report.html", "sixdock-report.json", ".sixdock.files")  # It lists those too.
    return {name: data for name, data in contents(folder).items() if name not in records}


def usage(log):
    return [json.loads(text) for text in re.findall(r" Usage: (.*)", Path(log).read_text())]


def table(path):
    lines = Path(path).read_text().splitlines()
    return [[float(word) for word in line.split()] for line in lines if not line.startswith("#")]
