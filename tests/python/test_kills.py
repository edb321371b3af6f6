"""Runs that are killed at random moments, in a folder full of the user's own files."""

import glob
import random
import shutil
import signal
import time
from pathlib import Path

import pytest

from commands import DISVIS, MANY_FITS, contents, results, started, succeed

pytestmark = pytest.mark.usefixtures("folder")
KILLS = 12
# No result of these runs needs the first names. The others' files must make way.
BYSTANDERS = ["fit_999.pdb", "fit_1.cif", "old_fit_3.pdb", "set_2024.pdb", "old_verdicts.out"]
BYSTANDERS += ["kept_fit_1.pdb", "haddock_links.tbl", "disvis.checkpoint", "powerfit.checkpoint"]
IN_THE_WAY = ["fit_1.pdb", "lcc.mrc", "set_1.pdb", "view.cxc", "disvis.log", "violations.out"]


def kill_at_random(words, chance, seconds):
    """Writing is a small part of a run, so most kills wait for a sign that a part has begun."""
    sign, longest = chance.choice(
        [
            ("*", seconds),
            (".sixdock.lock", 0.002),
            (".sixdock-stage-*/*.out", 0.005),
            *[(".sixdock-stage-*/.sixdock.plan", 0.0005)] * 2,
        ]
    )
    with started(*words) as process:
        while process.poll() is None and not glob.glob(f"out/{sign}"):  # noqa: PTH207 (it never raises)
            pass
        time.sleep(chance.uniform(0, longest))
        process.kill()
        return process.wait() == -signal.SIGKILL


@pytest.mark.parametrize(
    ("command", "earlier"),
    [
        ([*MANY_FITS, "-n", "3"], ["-ncw", "-n", "5", "--report"]),
        ([*DISVIS, "-a", "63", "-vs", "3", "--sets"], ["-cv", "100", "-oa"]),
    ],
    ids=["powerfit", "disvis"],
)
def test_no_file_of_the_user_changes_and_the_next_run_is_whole(command, earlier):
    chance = random.Random(2024)
    start = time.perf_counter()
    succeed(*command, "-d", "plain")
    seconds = time.perf_counter() - start
    succeed(*command, *earlier, "-d", "earlier")
    own = {name: f"the user's {name}".encode() for name in BYSTANDERS + IN_THE_WAY}
    for name, data in own.items():
        Path("earlier", name).write_bytes(data)
    new, old = results("plain"), results("earlier")
    differing = [name for name in new if old.get(name) not in (None, new[name], own.get(name))]
    assert differing

    def assert_own_files_are_whole():
        now = contents("out")
        assert all(now[name] == own[name] for name in BYSTANDERS)
        assert set(own.values()) <= {data for name, data in now.items() if "/" not in name}
        return now

    kills = 0
    for _ in range(KILLS):
        shutil.rmtree("out", ignore_errors=True)
        shutil.copytree("earlier", "out")
        kills += kill_at_random([*command, "-d", "out"], chance, seconds)
        now = assert_own_files_are_whole()
        assert len({now[name] == new[name] for name in differing if name in now}) <= 1
        succeed(*command, "-d", "out", "--log-level", "ERROR")
        now = assert_own_files_are_whole()
        assert new.items() <= now.items()
        assert [name for name in now if name.startswith(".")] == [".sixdock.files"]
        assert not [name for name in now if name.endswith("checkpoint") and name not in own]
    assert kills > 0
