"""The Python calls."""

import gc
import gzip
import html
import logging
import multiprocessing
import os
import pickle
import re
import resource
import signal
import sys
import threading
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from functools import partial
from pathlib import Path

import gemmi
import numpy as np
import pandas as pd
import pytest

import prepare
import sixdock
from commands import DISVIS, POWERFIT, contents, results, succeed, table

pytestmark = pytest.mark.usefixtures("folder")

PARTNERS = ("receptor.pdb", "ligand.pdb")
ROWS = [("E", 22, "CA", "C", 213, "CA", 0, 23), ("E", 66, "CA", "C", 219, "CA", 0, 20)]
search = partial(sixdock.interaction_space, angle=36, voxel_size=2)
fit = partial(sixdock.fit, angle=36)


def points(chains, turn=lambda atom: atom):
    return np.array([prepare.position(turn(atom)) for atom in prepare.read_atoms(chains)])


def turned(chain, path):
    Path(path).write_text("".join(map(prepare.turned, prepare.read_atoms(chain))))
    return path


def rmsd(structure, chain):
    alphas = [" CA " in atom for atom in prepare.read_atoms(chain)]
    return np.sqrt(((structure.coordinates - points(chain))[alphas] ** 2).sum(axis=1).mean())


def mrc_values(path, dtype="<f4"):
    raw = Path(path).read_bytes()
    return np.frombuffer(raw, dtype, offset=1024).reshape(np.frombuffer(raw, "<i4", 3)[::-1])


JOBS = {
    "interaction_space": lambda **k: search(
        *PARTNERS, "links.txt", occupancy=True, contacts=True, list_complexes=100, **k
    ),
    "fit": lambda **k: fit("map.mrc", 8, "model.pdb", **k),
    "refine": lambda **k: sixdock.refine("map.mrc", 8, "ligand.pdb", **k),
    "screen": lambda **k: sixdock.screen("map.mrc", 8, ["ligand.pdb", "absent.pdb"], **k),
    "assemble": lambda **k: sixdock.assemble("map.mrc", 8, ["receptor.pdb"], copies=2, **k),
}
every_job = pytest.mark.parametrize("job", JOBS.values(), ids=JOBS)


def test_an_interaction_space_is_that_of_the_command():
    succeed(*DISVIS, "-oa", "-is", "auto", "-wc", "100", "-d", "command")
    found = JOBS["interaction_space"]()
    found.write("call")
    assert results("call") == results("command")
    counts = np.array(table("command/accessible_complexes.out"))
    assert (np.floor(found.counts) == counts[:, 1]).all()
    assert (np.floor(found.at_least) == counts[:, 3]).all()
    violations = np.array(table("command/violations.out")[1:])[:, 1:]
    assert found.violations[1:] == pytest.approx(violations, abs=1e-4)
    assert found.z_scores == pytest.approx(np.array(table("command/z-score.out"))[:, 3], abs=1e-3)
    assert (found.space == mrc_values("command/accessible_interaction_space.mrc", "<i2")).all()
    assert (found.occupancy[2] == mrc_values("command/occupancy_2.mrc")).all()
    assert found.origin == pytest.approx(sixdock.Map("command/occupancy_2.mrc").origin)
    assert found.compatible_sets == [[0, 1]]
    assert sum(found.receptor_contacts.values()) == pytest.approx(
        sum(found.ligand_contacts.values())
    )
    assert list(found.to_dataframe().loc[2, ["min_distance", "max_distance"]]) == [0, 20]


FAR = ("E", 22, "CA", "C", 213, "CA", 30, 40)  # It cannot hold with the first of ROWS.
NEVER = ("E", 22, "CA", "C", 213, "CA", 500, 600)


@pytest.mark.parametrize(
    ("rows", "options", "expected"),
    [
        ([*ROWS, NEVER], {}, ["undecided", "undecided", "suspect"]),
        ([*ROWS, NEVER], {"sets": True}, ["undecided", "kept", "rejected"]),
        ([ROWS[0], FAR], {}, ["undecided", "undecided"]),
        ([ROWS[0], FAR], {"sets": True}, ["undecided", "undecided"]),
        ([NEVER], {"sets": True}, ["rejected"]),
        (ROWS, {"min_interaction": 1e6}, ["untested", "untested"]),
        (ROWS, {"min_interaction": 1e6, "sets": True}, ["untested", "untested"]),
    ],
)
def test_verdicts_are_those_of_the_report(rows, options, expected):
    found = search(*PARTNERS, rows, **options)
    assert found.verdicts == pickle.loads(pickle.dumps(found)).verdicts == expected
    found.write("out")
    assert re.findall(r'"verdict":"(\w+)"', Path("out/sixdock-report.json").read_text()) == expected


def test_a_fit_is_that_of_the_command():
    succeed(*POWERFIT, "-d", "command")
    fits = JOBS["fit"]()
    fits.write("call")
    assert results("call") == results("command")
    rows = np.array(table("command/solutions.out"))
    assert fits.cc == pytest.approx(rows[:, 1], abs=1e-3)
    assert fits.to_dataframe().to_numpy()[:, 1:] == pytest.approx(rows[:, 3:], abs=1e-3)
    assert (fits.lcc == mrc_values("command/lcc.mrc")).all()
    z, y, x = np.unravel_index(fits.lcc.argmax(), fits.lcc.shape)
    assert fits.positions[0] == pytest.approx(fits.origin + fits.voxel_size * np.array([x, y, z]))
    model = points("DE")
    by_hand = (model - model.mean(axis=0)) @ fits.rotations[0].T + fits.positions[0]
    assert fits.structure().coordinates == pytest.approx(by_hand)
    fits.structure().write("best.pdb")
    assert Path("best.pdb").read_text() == Path("command/fit_1.pdb").read_text()


def test_every_form_of_structure_and_restraints_gives_the_same_counts():
    expected = search(*PARTNERS, "links.txt").counts
    receptor, ligand = map(gemmi.read_structure, PARTNERS)
    ends = [
        [*receptor[0][0][str(row[1])][0]["CA"][0].pos, *ligand[0][0][str(row[4])][0]["CA"][0].pos]
        for row in ROWS
    ]
    frame = pd.DataFrame(ROWS).astype({1: float})
    whole = Path(prepare.__file__).with_name("1tii.pdb.gz")
    for arguments in (
        (receptor, ligand, ROWS),
        (receptor[0], ligand[0]["C"], frame),
        (*map(Path, PARTNERS), np.array(ROWS)),
        (*PARTNERS, np.hstack([ends, [[0, 23], [0, 20]]])),
        (sixdock.Structure(whole, chains="E"), sixdock.Structure(whole, chains=["C"]), ROWS),
    ):
        assert (search(*arguments).counts == expected).all()


def test_gemmi_s_alternate_locations_are_settled_as_a_file_s_are():
    first, second, *_ = prepare.read_atoms("C")
    minor = f"{second[:16]}A{second[17:30]}{first[30:54]}  0.30{second[60:]}"
    major = f"{second[:16]}B{second[17:54]}  0.70{second[60:]}"
    Path("two.pdb").write_text(first + minor + major)
    assert (sixdock.Structure(gemmi.read_structure("two.pdb")).coordinates == points("C")[:2]).all()


def test_coordinates_are_carbon_atoms():
    sixdock.Structure(points("C").astype("f4")).write("carbons.pdb")
    assert Path("carbons.pdb").read_text().count(" CA  UNK A") == len(points("C"))
    fits = sixdock.refine("map.mrc", 8, points("D", prepare.turned))
    assert fits.copies == 2
    assert min(rmsd(fits.structure(i), "D") for i in (0, 1)) < 0.6


def test_every_form_of_map_gives_the_same_fit():
    expected = fit("map.mrc", 8, "model.pdb")
    read = sixdock.Map("map.mrc")
    assert (read.values == mrc_values("map.mrc")).all()
    scattered = np.asfortranarray(read.values).astype(">f8")
    grid = gemmi.read_ccp4_map("map.mrc").grid
    for density, shift in (
        (gemmi.read_ccp4_map("map.mrc"), 0),
        (sixdock.Map(scattered, voxel_size=2, origin=read.origin), 0),
        (grid, np.array(read.origin)),  # A grid has no origin.
    ):
        fits = fit(density, 8, "model.pdb")
        assert (fits.cc == expected.cc).all()
        assert fits.positions + shift == pytest.approx(expected.positions, abs=1e-4)


def test_a_map_is_prepared_once(caplog):
    density = sixdock.Map("map.mrc")
    with caplog.at_level(logging.INFO, "sixdock"):
        found = [fit(density, 12, model) for model in PARTNERS]
    assert caplog.text.count("Map resampled") == 1
    assert (found[1].cc == fit("map.mrc", 12, "ligand.pdb").cc).all()
    assert fit(density, 8, "ligand.pdb").voxel_size == 2 != found[1].voxel_size


def test_own_rotations():
    back = np.array([[1, 0, 0], [0, 0.28, -0.96], [0, 0.96, 0.28]])
    back = (back @ [[0.6, -0.8, 0], [0.8, 0.6, 0], [0, 0, 1]]).T
    fits = sixdock.fit("map.mrc", 8, turned("D", "b.pdb"), rotations=[np.eye(3), back])
    assert fits.rotations[0] == pytest.approx(back)
    assert rmsd(fits.structure(), "D") < np.sqrt(3)  # Half a voxel's diagonal.
    assert rmsd(sixdock.refine("map.mrc", 8, "b.pdb", rotations=back).structure(), "D") < 0.6
    both = search(*PARTNERS, ROWS, rotations=[np.eye(3), back]).counts
    alone = search(*PARTNERS, ROWS, rotations=back).counts
    assert (both == alone + search(*PARTNERS, ROWS, angle=360).counts).all()


def test_a_guided_fit_builds_on_a_result():
    pair = sixdock.refine("map.mrc", 8, "model.pdb").structure()
    fits = sixdock.refine("map.mrc", 8, turned("C", "c.pdb"), fixed=pair, restraints=ROWS)
    assert rmsd(fits.structure(), "C") < 0.6


def test_a_screen_takes_folders_and_objects(monkeypatch):
    Path("library").mkdir()
    turned("C", "library/c.pdb")
    Path("library/bad.pdb").write_text("nothing\n")
    subunit = gemmi.read_structure(turned("D", "b.pdb"))
    ranked = sixdock.screen("map.mrc", 8, ["library", subunit], angle=20)
    assert ranked.names == ["b", "library/c.pdb"]
    assert [name for name, _ in ranked.failures] == ["library/bad.pdb"]
    assert min(rmsd(ranked.structure(0), chain) for chain in "DE") < 0.6
    monkeypatch.chdir("library")
    ranked.write("out")
    assert sixdock.Structure("out/fit_2.pdb").coordinates == pytest.approx(
        ranked.structure(1).coordinates, abs=1e-3
    )


def test_an_assembly_leaves_no_model_of_an_earlier_one():
    subunit = sixdock.Structure(turned("D", "b.pdb"), rename="E")
    built = sixdock.assemble("map.mrc", 8, subunit, copies=3)
    assert built.names == ["b_1.pdb", "b_2.pdb"]
    assert [name for name, _ in built.failures] == ["b_3.pdb"]
    for chain in "DE":
        assert min(rmsd(built.structure(i), chain) for i in (0, 1)) < 0.6
    built.write("out")
    sixdock.assemble("map.mrc", 8, subunit).write("out")
    models = {path.name for path in Path("out").glob("*b_*.pdb")}
    assert models == {"old_b_1.pdb", "old_b_2.pdb"}


def test_two_models_that_want_one_site_do_not_both_get_it():
    shorter = sixdock.Structure(gemmi.read_structure("model.pdb")[0]["D"], name="part")
    built = sixdock.assemble("map.mrc", 8, [shorter, "model.pdb"], angle=20)
    assert built.names == ["model.pdb"]
    assert rmsd(built.structure(), "DE") < 0.6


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


@pytest.mark.parametrize(
    "pool",
    [
        ThreadPoolExecutor,
        partial(ProcessPoolExecutor, mp_context=multiprocessing.get_context("spawn")),
    ],
    ids=["threads", "processes"],
)
def test_calls_run_side_by_side(pool):
    density = sixdock.Map("map.mrc")
    models = [*PARTNERS, "model.pdb"]
    expected = [fit(density, 8, model).lcc for model in models]
    with pool(2) as workers:
        failing = workers.submit(fit, density, 8, "absent.pdb")
        for fits, lcc in zip(workers.map(partial(fit, density, 8), models), expected, strict=True):
            assert (fits.lcc == lcc).all()
        assert isinstance(failing.exception(), sixdock.Error)


# Python may be interrupted between opening a file and entering its `with`, and warns of that.
@every_job
@pytest.mark.filterwarnings("error", "ignore::ResourceWarning")
def test_another_thread_runs_during_a_scan_and_can_interrupt_it(job):
    """The scan would take minutes. The signal is sent by Python code, which needs the GIL."""
    scanning = threading.Event()
    seen = []

    def progress(done, total):
        seen.append(done / total)
        scanning.set()

    def interrupt():
        scanning.wait()
        os.kill(os.getpid(), signal.SIGINT)

    earlier = signal.signal(signal.SIGINT, signal.default_int_handler)
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1000)  # The GIL moves only if it is let go of.
    threading.Thread(target=interrupt, daemon=True).start()
    try:
        with pytest.raises(KeyboardInterrupt):
            job(angle=3, threads=1, progress=progress)
    finally:
        sys.setswitchinterval(interval)
        signal.signal(signal.SIGINT, earlier)
    assert max(seen) < 1


def test_refinement_can_be_stopped():
    ends = []

    def progress(done, total):
        ends.append(done == total)
        if sum(ends) == 3:
            raise TimeoutError

    with pytest.raises(TimeoutError):
        JOBS["refine"](progress=progress)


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


def test_numpy_s_scalars_are_python_s():
    expected = fit("map.mrc", 8.0, "model.pdb", laplace=False)
    expected.write("python")
    fit("map.mrc", np.float32(8), "model.pdb", laplace=np.False_).write("numpy")
    assert contents("numpy") == contents("python")
    found = search(*PARTNERS, ROWS, contacts=np.True_, list_complexes=np.False_)
    found.write("links")
    assert found.receptor_contacts
    assert not Path("links/complexes.out").exists()
    with pytest.raises(AttributeError, match="occupancy=True"):
        _ = found.occupancy


def test_a_map_takes_the_records_of_mrcfile():
    def record(*values):
        return np.rec.array(values, dtype=[(axis, "f4") for axis in "xyz"])

    made = sixdock.Map(np.ones((4, 4, 4)), voxel_size=record(2, 2, 2), origin=record(1, 2, 3))
    assert (made.voxel_size, made.origin) == (2, (1, 2, 3))


@pytest.mark.parametrize(("order", "mode", "kind"), [("<", 1, "i2"), (">", 2, "f4")])
def test_gemmi_s_values_count_whatever_its_file_held(order, mode, kind):
    read = sixdock.Map("map.mrc")
    words = np.frombuffer(Path("map.mrc").read_bytes()[:1024], "<i4").astype(f"{order}i4")
    words[3] = mode
    words[52:54] = np.frombuffer(
        b"MAP " + (b"DD" if order == "<" else b"\x11\x11") + bytes(2), words.dtype
    )
    stored = (read.values * 1000 / read.values.max()).astype(order + kind)
    Path("stored.mrc").write_bytes(words.tobytes() + stored.tobytes())
    source = gemmi.read_ccp4_map("stored.mrc")
    source.grid.array[:] /= 1024
    made = sixdock.Map(source)
    assert (made.values == stored / 1024).all()
    assert (made.origin, made.voxel_size) == (read.origin, read.voxel_size)


def test_gemmi_s_masks_keep_their_axes():
    assert sixdock.Map(gemmi.Int8Grid(4, 5, 6), voxel_size=2).values.shape == (6, 5, 4)


@pytest.mark.parametrize("name", ["a.mmcif", "a.cif.gz", "a.pdb.gz", "draft.pdb"])
def test_a_structure_s_file_is_what_its_name_says(name):
    sixdock.Structure("ligand.pdb").write(name)
    with (gzip.open if name.endswith(".gz") else open)(name, "rt") as file:
        assert file.read().startswith("data_" if "cif" in name else "ATOM")


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: sixdock.Structure("model.pdb", rename={"D": "A", "E": "B"}), "ids in order"),
        (lambda: sixdock.Structure("model.pdb", chains=[]), "ids in order"),
        (lambda: sixdock.Structure(np.eye(10_000, 3)).write("big.pdb"), "cannot write big.pdb"),
        (lambda: sixdock.Map(np.ones((4, 4, 4)), voxel_size=(1, 1, 2)), "same on all axes"),
        (lambda: sixdock.Map(gemmi.FloatGrid(4, 5, 6)), "no unit cell"),
        (lambda: sixdock.Map(gemmi.Ccp4Map()), "gemmi grid"),
        (lambda: fit("map.mrc", "model.pdb", 8), "resolution must be a number"),
        (lambda: fit("map.mrc", 8, "model.pdb", rotations=100), "rotations must be an array"),
        (lambda: search(*PARTNERS, []), "no restraints"),
        (lambda: sixdock.Structure(np.zeros((3, 5))), r"shape \(n, 3\), not \(3, 5\)"),
        (lambda: sixdock.Structure(np.zeros((0, 3))), "no atoms"),
        (lambda: sixdock.Structure([[0, 0, np.nan]]), "coordinate"),
        (lambda: sixdock.Structure([[0, 0, 1e9]]), "coordinate"),
        (lambda: sixdock.Structure(gemmi.Structure()), "no atoms"),
        (lambda: sixdock.Structure(None), "not NoneType"),
        (lambda: fit(np.ones((8, 8, 8)), 8, "model.pdb"), "voxel size"),
        (lambda: fit(sixdock.Map(np.full((8, 8, 8), np.nan), voxel_size=2), 8, "model.pdb"), "NaN"),
        (lambda: fit(sixdock.Map(np.ones((0, 8, 8)), voxel_size=2), 8, "model.pdb"), "one voxel"),
        (lambda: sixdock.Map("map.mrc", origin=(0, 0, 0)), "has its own"),
        (lambda: fit("map.mrc", 8, "model.pdb", rotations=-np.eye(3)), "not a rotation"),
        (lambda: fit("map.mrc", 8, "model.pdb", rotations=[]), "at least one"),
        (lambda: fit("map.mrc", 8, "model.pdb", rotations=np.ones((2, 4))), "shape"),
        (lambda: fit("map.mrc", 8, "model.pdb", threads=0), "threads"),
        (lambda: fit("map.mrc", 8, "model.pdb", backend="abacus"), "abacus"),
        (lambda: search(*PARTNERS, [ROWS[0], ROWS[1][:7]]), "row 2"),
        (
            lambda: search(*PARTNERS, [ROWS[0], ("E", 999, *ROWS[1][2:])]),
            "Row 2: .* no residue 999",
        ),
        (lambda: search(*PARTNERS, [(*ROWS[0][:7], np.nan), ROWS[1]]), "row 1"),
        (lambda: search(*PARTNERS, [("E", None, *ROWS[0][2:]), ROWS[1]]), "row 1"),
        (lambda: search(*PARTNERS, np.full((1, 8), np.nan)), "restraint 1"),
        (lambda: sixdock.screen("map.mrc", 8, []), "no models"),
        (lambda: sixdock.assemble("map.mrc", 8, PARTNERS, copies=[1]), "1 numbers for 2 models"),
    ],
)
def test_mistakes_name_their_cause(call, cause):
    with pytest.raises(sixdock.Error, match=cause):
        call()


def search_in_little_memory():
    mapped = int(Path("/proc/self/statm").read_text().split()[0]) * resource.getpagesize()
    earlier = resource.getrlimit(resource.RLIMIT_AS)
    resource.setrlimit(resource.RLIMIT_AS, (mapped + (200 << 20), earlier[1]))
    try:
        search(*PARTNERS, ROWS, voxel_size=0.2)
    finally:
        resource.setrlimit(resource.RLIMIT_AS, earlier)


@pytest.mark.parametrize(
    ("call", "kind"),
    [
        (lambda: sixdock.Structure("absent.pdb"), "input"),
        (lambda: sixdock.screen("map.mrc", 8, []), "input"),  # Python itself raises this one.
        (lambda: fit("map.mrc", 8, "model.pdb", laplace="no"), "input"),
        (lambda: fit("map.mrc", 8, "model.pdb", backend="cuda:99"), "device"),
        pytest.param(search_in_little_memory, "memory", marks=pytest.mark.limits_memory),
    ],
)
def test_an_error_has_a_kind_that_survives_pickling(call, kind):
    with pytest.raises(sixdock.Error) as raised:
        call()
    copy = pickle.loads(pickle.dumps(raised.value))
    assert (raised.value.kind, copy.kind, str(copy)) == (kind, kind, str(raised.value))


def test_the_commands_start_without_numpy():
    code = "import sys, sixdock_launch as c; c.run_disvis(); assert 'numpy' not in sys.modules"
    succeed(sys.executable, "-c", code, *DISVIS[1:])
