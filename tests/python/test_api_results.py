"""What a result of a Python call keeps, shows and writes."""

import gc
import gzip
import html
import pickle
import re
from pathlib import Path

import gemmi
import pytest

import sixdock
from calls import JOBS, PARTNERS, ROWS, every_job, fit, search, turned
from commands import contents

pytestmark = pytest.mark.usefixtures("folder")


@every_job
def test_a_result_pickles_whole(job):
    found = job()
    copy = pickle.loads(pickle.dumps(found))
    found.write("first")
    copy.write("second")
    assert contents("first") == contents("second")
    assert copy.to_dataframe().equals(found.to_dataframe())
    assert repr(copy) == repr(found)


@every_job
def test_a_notebook_shows_the_report_that_is_written(job):
    found = job()
    found.write("out")
    assert framed(found) == Path("out/report.html").read_text()


def framed(result):
    sandbox = 'sandbox="allow-scripts allow-downloads"'
    return html.unescape(
        re.search(f'<iframe [^>]*{sandbox}[^>]* srcdoc="([^"]*)"', result._repr_html_())[1]
    )


def test_a_pickle_of_another_release_says_so():
    stored = pickle.dumps(sixdock.Structure("ligand.pdb"))
    other = "9" * len(sixdock.__version__)
    with pytest.raises(sixdock.Error, match=f"needs sixdock {other}"):
        pickle.loads(stored.replace(f" {sixdock.__version__} ".encode(), f" {other} ".encode()))


def test_views_are_read_only_and_outlive_their_result():
    views = [search(*PARTNERS, ROWS).space, JOBS["fit"]().lcc]
    views += [sixdock.Structure("ligand.pdb").coordinates, sixdock.Map("map.mrc").values]
    copies = [view.copy() for view in views]
    gc.collect()
    JOBS["fit"]()
    for view, copy in zip(views, copies, strict=True):
        assert (view == copy).all()
        assert not view.flags.owndata
        assert not view.flags.writeable


def test_names_stay_text_in_a_notebook():
    page = fit("map.mrc", 8, sixdock.Structure("model.pdb", name="<b>\udcff"))._repr_html_()
    assert "&lt;b&gt;\\udcff" in page.partition("<iframe")[0]
    assert "<b>" not in page


def test_a_report_lists_the_warnings_of_its_own_call():
    faulty = search(*PARTNERS, [*ROWS, ("E", 999, *ROWS[1][2:])], skip_missing=True)
    clean = search(*PARTNERS, ROWS)
    faulty.write("faulty")
    clean.write("clean")
    assert "no residue 999" in Path("faulty/report.html").read_text()
    assert "no residue 999" not in Path("clean/report.html").read_text()


def test_a_result_replaces_no_input():
    Path("model.pdb").rename("fit_1.pdb")
    before = Path("fit_1.pdb").read_bytes()
    fit("map.mrc", 8, "fit_1.pdb").write(".")
    assert Path("input_fit_1.pdb").read_bytes() == before


def test_an_assembly_keeps_the_file_that_gemmi_read():
    before = Path(turned("DE", "c.pdb")).read_bytes()
    built = sixdock.assemble("map.mrc", 8, gemmi.read_structure("c.pdb"), angle=36)
    built.write(".")
    built.write(".")
    assert [path.read_bytes() for path in Path().glob("kept_*")] == [before]


def test_a_version_stays_in_a_subunit_s_name():
    model = sixdock.Structure("model.pdb", name="Q9.2")
    assert sixdock.assemble("map.mrc", 8, model, angle=60).names == ["Q9.2.pdb"]


def test_a_screen_poses_no_file_that_has_changed():
    ranked = sixdock.screen("map.mrc", 8, turned("C", "fit_1.pdb"), angle=36)
    pose = ranked.structure().coordinates
    ranked.write(".")
    assert (ranked.structure().coordinates == pose).all()  # It is read under its new name.
    turned("D", "input_fit_1.pdb")
    with pytest.raises(sixdock.Error, match="has changed"):
        ranked.structure()


@pytest.mark.parametrize("name", ["a.mmcif", "a.cif.gz", "a.pdb.gz", "draft.pdb"])
def test_a_structure_s_file_is_what_its_name_says(name):
    sixdock.Structure("ligand.pdb").write(name)
    with (gzip.open if name.endswith(".gz") else open)(name, "rt") as file:
        assert file.read().startswith("data_" if "cif" in name else "ATOM")
