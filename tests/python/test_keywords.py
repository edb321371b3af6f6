"""In Python a message names the keyword, and in a command the flag."""

import ast
import logging
import re
import shutil
from pathlib import Path

import numpy as np
import pytest

import sixdock
from commands import DISVIS, POWERFIT, fail

pytestmark = pytest.mark.usefixtures("folder")

ROOT = Path(__file__).parents[2]
LINKS = ("receptor.pdb", "ligand.pdb", "links.txt")
FIT = ("map.mrc", 8, "model.pdb")
# No Python call reaches these, or they hold no message.
ONLY_FOR_COMMANDS = {
    "src/interaction/listing/clusters.cpp",
    "src/interaction/listing/complexes.cpp",
    "src/interaction/sets/drop.cpp",
    "python/sixdock/_api/networks.py",  # It writes a command line for each pair.
}
FLAG = r"(?<![^\s(])(?:--?[a-z][a-z-]*|FILE[:@][A-Z,]*[A-Z])(?![\w/-]|\.\w)"
OPTION = r"""\boption\((?:\s*(?:R"\(.*\)"|"(?:\\.|[^"\\])*"|'[^']*'),?)+\s*\)"""
NO_FLAGS = ("-endian", "-cl-", "--gpu-", "--std")  # A word's end, and compilers' options.


def literals(path):
    text = re.sub(OPTION, "option()", path.read_text())
    if path.suffix == ".py":
        nodes = list(ast.walk(ast.parse(text)))
        docstrings = [node.value for node in nodes if isinstance(node, ast.Expr)]
        found = (node for node in nodes if isinstance(node, ast.Constant))
        return [n.value for n in found if isinstance(n.value, str) and n not in docstrings]
    tokens = re.finditer(r"""//.*|'(?:\\.|[^'\n])'|"((?:\\.|[^"\\\n])*)\"""", text)
    return [token[1] for token in tokens if token[1]]


def test_no_message_of_the_library_spells_out_a_flag():
    folders = ("include", "src", "cuda", "opencl", "python/bindings")
    folders += ("python/sixdock/_api", "python/sixdock/_links")
    flags = {
        flag: path.name
        for folder in folders
        for path in (ROOT / folder).rglob("*")
        if path.suffix in (".cpp", ".hpp", ".py")
        and str(path.relative_to(ROOT)) not in ONLY_FOR_COMMANDS
        for literal in literals(path)
        if " " in literal or literal.startswith("--")
        for flag in re.findall(FLAG, literal)
        if not flag.startswith(NO_FLAGS)
    }
    assert not flags


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda: sixdock.fit(*FIT, angle=-1), "the angle must"),
        (lambda: sixdock.fit(sixdock.Map(FIT[0], resampling_rate=0), *FIT[1:]), "resampling_rate"),
        (lambda: sixdock.refine(*FIT, restraint_fraction=2), "restraint_fraction must"),
        (lambda: sixdock.interaction_space(*LINKS, homomer=True), "homomer=True needs"),
        (lambda: sixdock.interaction_space(*LINKS[:2], ["E 999 CA C 213 CA 0 9"]), "row 1"),
        (lambda: sixdock.Map(FIT[0], voxel_size=0), "voxel_size must"),
        (lambda: sixdock.Structure(FIT[2], rename="X"), 'rename="C,D"'),
        (lambda: sixdock.fit(*FIT, angle=60).write("out", delimiter="1"), "delimiter must"),
    ],
)
def test_an_error_names_the_keyword(call, words):
    with pytest.raises(sixdock.Error, match=f"(?i){re.escape(words)}") as raised:
        call()
    assert not re.search(FLAG, str(raised.value))


def test_remarks_and_failures_name_the_keyword(caplog):
    with caplog.at_level(logging.INFO, "sixdock"):
        found = sixdock.interaction_space(*LINKS, angle=60, voxel_size=3, max_complexes=5)
    assert "max_complexes does nothing unless complexes are listed (list_complexes)" in caplog.text
    found.write("out")
    assert "max_complexes does nothing" in Path("out/report.html").read_text()
    ranked = sixdock.screen(*FIT[:2], [FIT[2], np.diag([3e4] * 3)], angle=60, domains=True)
    assert "use a lower resampling_rate" in ranked.failures[0][1]


@pytest.mark.parametrize("name", ["my -a.pdb", "my -a file.pdb", "try --mask (-rr) now.pdb"])
def test_a_file_keeps_its_name(name, caplog):
    Path("library").mkdir()
    for place in (name, f"library/{name}"):
        shutil.copy("model.pdb", place)
    renamed = sixdock.Structure(name, name="other")
    for source in (name, Path(name), renamed):
        with pytest.raises(sixdock.Error, match=f"^{re.escape(name)} needs .* rename="):
            sixdock.Structure(source, rename="X")
    Path("library", name).write_text("nothing\n")
    ranked = sixdock.screen(*FIT[:2], iter(["library", "ligand.pdb"]), angle=60)
    assert name in ranked.failures[0][1]
    assert name in caplog.text


def test_the_commands_keep_their_flags():
    assert "the angle (-a)" in fail(*POWERFIT, "-a", "-1")
    assert "use --backend fftw" in fail(*POWERFIT, "--backend", "fftw:x")
    assert "--homomer needs" in fail(*DISVIS, "--homomer")
    assert "--voxel-size must" in fail("powerfit-score", "map.mrc", "8", FIT[2], "--voxel-size=0")
