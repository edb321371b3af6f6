import os
import re
import resource
import shutil
import signal
import sys
import time
from pathlib import Path

import pytest

from commands import (
    DISVIS,
    POWERFIT,
    both_commands,
    contents,
    fail,
    results,
    run,
    started,
    succeed,
    usage,
)
from sixdock._api import output

pytestmark = pytest.mark.usefixtures("folder")
SLOW = ["-a", "10", "-p", "1"]  # Many times the tenth of a second between looks at the clock.


def wait_for(path, process):
    while not Path(path).exists():
        assert process.poll() is None, process.stderr.read()
        time.sleep(0.01)


def interrupted(*words, number=signal.SIGKILL, name=None):
    """Leaves a checkpoint in out/."""
    with started(*words, "-d", "out", "--checkpoint-every", "0.01") as process:
        wait_for(f"out/{name or words[0]}.checkpoint", process)
        process.send_signal(number)
        assert process.wait() == -number
        return process.stderr.read().decode()


@both_commands
def test_a_killed_run_resumes_to_the_same_files(command):
    succeed(*command, *SLOW, "-p", "2", "-d", "plain")
    interrupted(*command, *SLOW)
    done = succeed(*command, *SLOW, "-p", "2", "-d", "out", "--resume")
    left = re.search(r"Scanning ([\d,]+) of 7,416 rotations", done.stdout)[1]
    assert 0 < int(left.replace(",", "")) < 7416
    kept = {name: data for name, data in results("out").items() if not name.startswith(".")}
    assert kept == results("plain")
    assert len(usage(f"out/{command[0]}.log")) == 2


def test_sigusr1_saves_and_goes_on_and_sigterm_saves_and_stops():
    checkpoint = Path("out/disvis.checkpoint")
    with started(*DISVIS, "-a", "2", "-p", "1", "-d", "out", "--checkpoint-every", "0") as process:
        assert process.stdout.readline().startswith(b"Scanning")
        while not checkpoint.exists():  # There is nothing to save until a unit is done.
            assert process.poll() is None
            process.send_signal(signal.SIGUSR1)
            time.sleep(0.2)
        time.sleep(0.5)
        checkpoint.unlink()
        assert process.poll() is None
        process.terminate()
        assert process.wait() == -signal.SIGTERM
        assert b"add --resume" in process.stderr.read()
    assert set(contents("out")) == {"disvis.checkpoint"}


def test_a_shard_resumes_on_another_back_end_and_then_only_once():
    succeed(*DISVIS, *SLOW, "-p", "2", "-d", "plain")
    words = [*DISVIS, *SLOW, "--shard", "0/1"]
    interrupted(*words, "--backend", "cpu:portable", number=signal.SIGTERM, name="disvis-0-of-1")
    assert "only a checkpoint" in fail("sixdock", "merge", "out")
    assert "Resuming" in succeed(*words, "-d", "out", "--resume").stdout
    assert "Scanning 0 of" in succeed(*words, "-d", "out", "--resume").stdout
    succeed("sixdock", "merge", "out", "-d", "merged")
    assert results("merged") == results("plain")


def test_another_searchs_checkpoint_is_neither_used_nor_lost():
    interrupted(*DISVIS, *SLOW, number=signal.SIGTERM)
    before = contents("out")
    assert "differs in angle" in fail(*DISVIS, "-d", "out", "--resume")
    assert contents("out") == before
    succeed(*DISVIS, "-a", "16", "-p", "1", "-d", "out", "--checkpoint-every", "0.01")
    assert [path.name for path in Path("out").glob("*checkpoint")] == ["disvis.checkpoint"]
    assert contents("out")["disvis.checkpoint"] == before["disvis.checkpoint"]


def test_two_searches_in_one_folder_each_resume_their_own():
    words = *DISVIS, *SLOW, "-d", "out", "--checkpoint-every", "0.01"
    # A stopped process gets SIGHUP if its group loses its parent, so it has a session of its own.
    with started(*words, start_new_session=True) as first:
        wait_for("out/disvis.checkpoint", first)
        with output.writing(Path("out")):  # It must not be stopped with the lock in its hands.
            first.send_signal(signal.SIGSTOP)
        interrupted(*DISVIS, *SLOW, "-cv", "100", number=signal.SIGTERM, name="disvis.2")
        first.send_signal(signal.SIGCONT)
        assert first.wait() == 0
    done = succeed(*DISVIS, *SLOW, "-cv", "100", "-d", "out", "--resume")
    assert "Resuming from out/disvis.2.checkpoint" in done.stdout
    assert not list(Path("out").glob("*checkpoint"))


def test_a_finished_scan_survives_a_failed_write():
    def little_room():
        resource.setrlimit(resource.RLIMIT_FSIZE, (60_000, 60_000))

    succeed(*DISVIS, "-d", "plain")
    message = fail(*DISVIS, "-d", "out", preexec_fn=little_room)
    assert "cannot write out/accessible_interaction_space.mrc" in message
    assert "add --resume" in message
    assert set(contents("out")) == {"disvis.checkpoint"}
    shutil.copytree("out", "afresh")
    assert "Scanning 0 of" in succeed(*DISVIS, "-d", "out", "--resume").stdout
    assert "--resume would go on" in succeed(*DISVIS, "-d", "afresh").stderr
    assert results("out") == results("afresh") == results("plain")


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_a_finished_scan_survives_a_signal_before_its_refinement_ends(number):
    script = f"""
import os, signal, threading
from sixdock._commands import run
from sixdock_launch import run_powerfit
signal.signal(signal.SIGINT, signal.default_int_handler)
scan = run.Run.scan
def scan_and_signal(*arguments):
    scan(*arguments)
    os.kill(os.getpid(), {int(number)})
    threading.Event().wait()
run.Run.scan = scan_and_signal
run_powerfit()
"""
    words = [*POWERFIT, "--refine", "-d", "out"]
    assert run(sys.executable, "-c", script, *words[1:]).returncode == -number
    assert "Scanning 0 of" in succeed(*words, "--resume").stdout
    succeed(*words, "-d", "plain")
    assert results("out") == results("plain")


def test_a_damaged_checkpoint_is_named():
    Path("disvis.checkpoint").write_text("sixdock partial result 1\n{")
    assert "disvis.checkpoint is damaged" in fail(*DISVIS, "--resume")


def test_resume_without_a_checkpoint_starts_afresh():
    assert "from the beginning" in succeed(*DISVIS, "--resume").stdout


def test_a_checkpoint_that_cannot_be_written_costs_no_results():
    script = """
import os
from sixdock_launch import run_disvis
def refuse(descriptor):
    raise OSError(28, os.strerror(28))
os.fsync = refuse
raise SystemExit(run_disvis())
"""
    done = succeed(sys.executable, "-c", script, *DISVIS[1:], *SLOW, "--checkpoint-every", "0.01")
    assert "no checkpoint could be written: cannot write disvis.checkpoint" in done.stderr
    assert Path("violations.out").exists()


@both_commands
def test_nothing_is_written_outside_the_output_folder(command):
    for name in ("home", "tmp"):
        Path(name).mkdir()
        os.utime(name, (0, 0))
    before = contents(".")
    env = {"HOME": str(Path("home").resolve()), "TMPDIR": str(Path("tmp").resolve())}
    succeed(*command, "-d", "out", env=env)
    assert {k: v for k, v in contents(".").items() if not k.startswith("out")} == before
    assert Path("home").stat().st_mtime == Path("tmp").stat().st_mtime == 0
