import os
import shutil
import signal
import sysconfig
from pathlib import Path

import pytest

import prepare


@pytest.fixture(autouse=True, scope="session")
def _commands_on_path():
    """Those of the Python that runs the tests, whether or not its environment is active."""
    os.environ["PATH"] = sysconfig.get_path("scripts") + os.pathsep + os.environ["PATH"]


@pytest.fixture(autouse=True, scope="session")
def _signals_heeded():
    """A background job ignores SIGINT, and one under nohup SIGHUP. Children would inherit that,
    whereas a handler gives way to the default."""
    signal.signal(signal.SIGINT, signal.default_int_handler)
    if signal.getsignal(signal.SIGHUP) is signal.SIG_IGN:
        signal.signal(signal.SIGHUP, lambda *_: None)


@pytest.fixture(scope="session")
def small_inputs(tmp_path_factory):
    folder = tmp_path_factory.mktemp("inputs")
    (folder / "receptor.pdb").write_text("".join(prepare.read_atoms("E")))
    (folder / "ligand.pdb").write_text("".join(prepare.read_atoms("C")))
    (folder / "links.txt").write_text("E 22 CA C 213 CA 0 23\nE 66 CA C 219 CA 0 20\n")
    (folder / "links.pb").write_text("/D:22@CA /E:66@CA\n")
    (folder / "model.pdb").write_text("".join(prepare.read_atoms("DE")))
    prepare.write_simulated_map(folder / "map.mrc", prepare.read_atoms("DEC"))
    return folder


@pytest.fixture
def folder(small_inputs, tmp_path, monkeypatch) -> Path:
    """The current folder, which holds a copy of the small inputs."""
    shutil.copytree(small_inputs, tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
    return tmp_path
