"""The docs' samples run here. Those that build or install name the script that does the like."""

import doctest
import re
import shutil
from pathlib import Path
from typing import NamedTuple

import pytest

import prepare
from commands import succeed

ROOT = Path(prepare.__file__).resolve().parents[1]
PAGES = sorted({*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md"), *ROOT.glob("[be]*/README.md")})
SAMPLE = re.compile(r"^(?:<!-- checked by (\S+) -->\n)?```(\w*)\n(.*?)^```$", re.S | re.M)
RUN_HERE = ("console", "pycon")
# Their samples run in ../packages/test_cpp.py and test_examples.py.
WITH_OWN_TESTS = [ROOT / "docs/cpp.md", ROOT / "examples/README.md"]


class Sample(NamedTuple):
    runner: str
    language: str
    text: str


def samples(page):
    text = "" if page in WITH_OWN_TESTS else page.read_text()
    return [Sample(*found) for found in SAMPLE.findall(text) if found[1] != "math"]


def pages(with_samples_to_run):
    chosen = [
        page
        for page in PAGES
        if not with_samples_to_run or any(one.language in RUN_HERE for one in samples(page))
    ]
    return pytest.mark.parametrize("page", chosen, ids=lambda page: str(page.relative_to(ROOT)))


@pytest.fixture(scope="module")
def example_inputs(tmp_path_factory):
    folder = tmp_path_factory.mktemp("example")
    prepare.prepare(folder)
    for name in ("links.txt", "links.csv", "export.csv", "1tii.pdb.gz"):  # As examples/run does.
        shutil.copy(ROOT / "examples" / name, folder)
    return folder


def run_console(text):
    """The output may be abridged, but each line that is shown must be printed."""
    for step in re.split(r"^\$ ", text, flags=re.MULTILINE)[1:]:
        command, *shown = step.replace("\\\n", "").splitlines()
        done = succeed("bash", "-ec", command)
        assert set(shown) <= {*done.stdout.splitlines(), *done.stderr.splitlines()}, done.stdout


def run_python(text):
    test = doctest.DocTestParser().get_doctest(text, {}, "the page", None, None)
    outcome = doctest.DocTestRunner(optionflags=doctest.NORMALIZE_WHITESPACE).run(test)
    assert outcome.failed == 0


@pages(with_samples_to_run=True)
def test_a_page_s_samples_do_what_it_shows(page, example_inputs, tmp_path, monkeypatch):
    shutil.copytree(example_inputs, tmp_path, symlinks=True, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
    here = [one for one in samples(page) if not one.runner]
    run_console("".join(one.text for one in here if one.language == "console"))
    run_python("\n".join(one.text for one in here if one.language == "pycon"))


@pages(with_samples_to_run=False)
def test_no_sample_is_left_out(page):
    for one in samples(page):
        assert (ROOT / one.runner).is_file() if one.runner else one.language in RUN_HERE, one.text


@pages(with_samples_to_run=False)
def test_links_lead_somewhere(page):
    prose = SAMPLE.sub("", page.read_text())
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text().lower(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", one).replace(" ", "-") for one in headings]


@pytest.mark.parametrize(
    "command",
    [
        "sixdock fit toxin.mrc 8 subunit_b.pdb",
        "sixdock dock pentamer.pdb subunit_a.pdb links.txt -a 36 -vs 3 -oa -wc",
        "sixdock assemble toxin.mrc 8 subunit_a.pdb subunit_b.pdb@6",
        "sixdock screen toxin.mrc 8 subunit_a.pdb",
        "sixdock check export.csv 1tii.pdb.gz",
        "sixdock network export.csv pentamer.pdb subunit_a.pdb -a 36",
    ],
    ids=lambda command: command.split()[1],
)
def test_a_help_lists_each_file_that_is_written(command, example_inputs, tmp_path):
    words = command.split()
    succeed(*words, "-d", tmp_path, cwd=example_inputs)
    listed = (
        succeed(*words[:2], "--help").stdout.partition("\nfiles:\n")[2].replace(",", "").split()
    )
    written = [path.name for path in tmp_path.glob("[!.]*") if path.is_file()]
    names = {re.sub(r"(_\d+)+", "_N", re.sub("subunit_[ab]", "NAME", one)) for one in written}
    assert "report.html" in names
    assert names <= set(listed)
