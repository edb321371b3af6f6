import os
import pty
import re
import signal
import sys
import termios
from contextlib import suppress
from fcntl import ioctl
from pathlib import Path
from struct import pack

import pytest

from commands import DISVIS, POWERFIT, both_commands, contents, started, succeed, without_doubts
from sixdock._api.pace import Pace

pytestmark = pytest.mark.usefixtures("folder")
LONG = ["-a", "2", "-p", "1"]  # Minutes of work.


def assert_stops_quietly(process, number=signal.SIGINT):
    process.send_signal(number)
    assert process.wait(timeout=5) == -number
    assert process.stderr.read() == b""


@both_commands
@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGHUP])
def test_a_signal_during_the_scan_changes_no_file(command, number):
    succeed(*command)
    before = contents(".")
    with started(*command, *LONG) as process:
        assert process.stdout.readline().startswith(b"Scanning 860,424 rotations")
        assert_stops_quietly(process, number)
    assert contents(".") == before


def test_ctrl_c_while_the_library_waits_for_input():
    os.mkfifo("pipe")
    with started("disvis", "pipe", *DISVIS[2:], "-d", "out") as process, Path("pipe").open("w"):
        assert_stops_quietly(process)
    assert not Path("out").exists()


def test_ctrl_c_while_the_package_loads():
    press_on_import = """
import os, signal, sys
import sixdock_launch
def press(event, arguments):
    if event == "import" and arguments[0].startswith("sixdock."):
        os.kill(os.getpid(), signal.SIGINT)
sys.addaudithook(press)
sixdock_launch.run_disvis()
"""
    with started(sys.executable, "-c", press_on_import) as process:
        assert process.wait(timeout=30) == -signal.SIGINT
        assert process.stderr.read() == b""


def test_a_long_scan_says_how_long_it_will_take_and_what_is_quicker():
    with started(*POWERFIT, *LONG, "-nr", "--voxel-size", "0.9") as process:
        assert process.stdout.readline().startswith(b"Scanning")
        assert re.match(rb"This will take about \d+ \w+; --refine", process.stdout.readline())


def test_the_time_left_does_not_swing_between_lumps_of_work(monkeypatch):
    pace, left = Pace(), []
    for now in range(50):  # A lump of 100 is done every 10 s.
        monkeypatch.setattr("time.monotonic", lambda now=now: now)
        left.append(pace.seconds_left(now // 10 * 100, 1000))
    assert left[::10] == [None, 90, 80, 70, 60]
    assert left[9::10] == left[::10]


def test_ctrl_c_while_results_are_written_leaves_no_litter():
    endless_writer = """
import itertools, pathlib
from sixdock._api import output
from sixdock._commands import process
def main(_):
    with output.writing(pathlib.Path()) as files:
        print("writing")
        for number in itertools.count():
            (files.stage / f"fit_{number % 100}.pdb").write_text("new")
process.run("test", main)
"""
    Path("fit_1.pdb").write_text("old")
    before = contents(".")
    with started(sys.executable, "-c", endless_writer) as process:
        assert process.stdout.readline() == b"writing\n"
        assert_stops_quietly(process)
    assert contents(".") == before


def on_a_terminal(*words, until=None):
    """What the command shows, up to its end or to the first match of `until`."""
    screen, line = pty.openpty()
    ioctl(line, termios.TIOCSWINSZ, pack("4H", 24, 100, 0, 0))
    shown = b""
    with started(*words, stdout=line, stderr=line), suppress(OSError):  # EIO marks the end.
        os.close(line)
        while not (until and re.search(until, shown)) and (more := os.read(screen, 4096)):
            shown += more
    os.close(screen)
    return shown


@both_commands
def test_a_terminal_gets_a_bar_with_the_time_left(command):
    bar = rb"\| [1-9]\d*/860424 rotations, \d+ \w+ left"
    assert re.search(bar, on_a_terminal(*command, *LONG, until=rb"rotations, [^\r]+ left"))


@pytest.mark.parametrize("flag", ["-np", "--no-progress", "--no-progressbar"])
def test_the_bar_can_be_turned_off(flag):
    shown = on_a_terminal(*DISVIS, flag)
    assert b"Results are in" in shown
    assert b"%|" not in shown


@both_commands
def test_a_pipe_gets_a_bar_only_on_request(command):
    assert without_doubts(succeed(*command).stderr) == ""
    assert "%|" in succeed(*command, "--progressbar").stderr
