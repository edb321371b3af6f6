"""Reports, read without a browser."""

import base64
import csv
import json
import math
import os
import re
import shlex
import shutil
import struct
import zlib
from pathlib import Path

import pytest

import prepare
import sixdock
from commands import DISVIS, POWERFIT, both_commands, fail, results, succeed, table
from models import alphas, atoms
from pages import Page
from sixdock import _core, _report

pytestmark = pytest.mark.usefixtures("folder")

RECORD = "sixdock-report.json"
STORED = Path(__file__).with_name("stored")
SCREEN = ["sixdock", "screen", "map.mrc", "8", "-a", "36"]
ASSEMBLE = ["sixdock", "assemble", "map.mrc", "8", "-a", "36"]
FALSE_LINK = "E 54 CA C 219 CA 200 210\n"


def add_links(text):
    Path("links.txt").write_text(Path("links.txt").read_text() + text)


def write_map(path, shape, value_at):
    nx, ny, nz = shape
    values = [value_at(x, y, z) for z in range(nz) for y in range(ny) for x in range(nx)]
    header = prepare.mrc_header(shape, 2, [10, 20, 30])
    Path(path).write_bytes(header + struct.pack(f"<{len(values)}f", *values))


def test_the_page_names_the_false_link_and_agrees_with_the_tables():
    add_links(FALSE_LINK)
    succeed(*DISVIS, "-d", "out")
    page = Page()
    assert page.headline == "Restraint 3 is suspect, and others are in doubt"
    assert "E ASP 54 CA" in page.text
    assert f"{table('out/accessible_complexes.out')[2][3]:,.0f} complexes" in page.text
    assert f"suspect0.000{table('out/z-score.out')[2][3]:.2f}" in page.text
    cells = [int(cell) for cell in re.findall(r'<td class="h\d+">(\d+)', page.source)]
    rows = table("out/violations.out")[1:3]
    assert cells == pytest.approx([100 * row[i] for i in (1, 2, 3) for row in rows], abs=1)
    assert page.first("pre") == shlex.join([*DISVIS, "-d", "out"])
    assert [level for level, _ in page.scene["surface"]["levels"]] == [1, 2]
    assert not re.search(r"https?:|\bsrc=|\bhref=", page.source)


def test_the_surface_lies_where_the_interaction_space_does():
    succeed(*DISVIS, "-d", "out")
    data = Path("out/accessible_interaction_space.mrc").read_bytes()
    nx, ny, nz = struct.unpack_from("<3i", data)
    origin = struct.unpack_from("<3f", data, 196)
    values = struct.unpack(f"<{nx * ny * nz}h", data[-2 * nx * ny * nz :])
    drawn = {
        tuple(round((p - o) / 2) for p, o in zip(place, origin, strict=True)): byte
        for byte, place in Page().voxels()
        if byte
    }
    assert drawn == {(i % nx, i // nx % ny, i // (nx * ny)): v for i, v in enumerate(values) if v}


@pytest.mark.parametrize(
    ("links", "flags", "headline"),
    [
        ("E 22 CA C 213 CA 0 23\n", "", "The restraint can be met"),
        (FALSE_LINK, "--sets", "No complex meets the restraint"),
        ("E 22 CA C 213 CA 0 23\n", "-iv 1e6 -is auto", "No complex was found"),
        ("E 22 CA C 213 CA 0 15\nE 22 CA C 213 CA 25 40\n", "", "the data do not say which"),
        ("E 22 CA C 213 CA 0 15\nE 22 CA C 213 CA 25 40\n", "--sets", "the data do not say which"),
    ],
)
def test_the_headline_claims_no_more_than_the_data(links, flags, headline):
    Path("links.txt").write_text(links)
    succeed(*DISVIS, *flags.split(), "-d", "out")
    assert headline in Page().headline


def test_sets_and_contacts_are_shown_under_any_delimiter():
    add_links(FALSE_LINK)
    succeed(*DISVIS, "-is", "auto", "--delimiter", " | ", "-d", "out")
    page = Page()
    assert page.is_drawn_as(0, "receptor.pdb")
    assert page.is_drawn_as(1, "out/set_1.pdb")
    links = page.scene["frames"][0]["links"]
    assert [link["solid"] for link in links] == [True, True, False]
    assert math.dist(*links[1]["ends"]) <= 20.02
    interface = [line.split(" | ") for line in Path("out/interface.out").read_text().splitlines()]
    assert len(interface) - 1 == sum(len(one["marks"]) for one in page.scene["molecules"]) > 0
    for _, chain, number, name, _ in interface[1:]:
        assert f"{chain} {name} {number}" in page.text


@pytest.mark.parametrize("count", [200, 300])
def test_many_restraints_make_a_small_page(count):
    Path("links.txt").write_text(
        "".join(f"E {2 + i % 90} CA C {200 + i // 90} CA 0 {60 + i}\n" for i in range(count))
    )
    succeed(*DISVIS, "-a", "360", "-d", "out")
    page = Page()
    assert page.headline == f"All {count} restraints can hold at once"
    assert page.scene["surface"]["grid"]["base"] + max(b for b, _ in page.voxels()) == count
    assert len(page.source) < 1e6


def test_a_nucleic_acid_has_a_backbone_and_an_ion_is_a_ball():
    def atom(kind, name, residue, number, x, element):
        place = f"{x:8.3f}{0:8.3f}{0:8.3f}  1.00  0.00"
        return f"{kind:6}{number:5} {name:4} {residue:>3} R{number:4}    {place}{element:>12}\n"

    places = (6, 12, 18, 40, 46)
    Path("receptor.pdb").write_text(
        "".join(atom("ATOM", " P", "G", n, x, "P") for n, x in enumerate(places, 1))
    )
    Path("ligand.pdb").write_text(atom("HETATM", "CA", "CA", 1, 0, "CA"))
    Path("links.txt").write_text("R 2 P R 1 CA 0 9\n")
    succeed(*DISVIS, "-iv", "1", "-d", "out")
    receptor, ligand = (one["backbone"] for one in Page().scene["molecules"])
    assert [stretch[::3] for stretch in receptor] == [[60, 120, 180], [400, 460]]
    assert ligand == [[0, 0, 0]]


def test_a_fit_is_sure_only_once_it_is_refined():
    succeed(*POWERFIT, "--report", "-d", "out")
    assert "not been refined" in Page().headline
    succeed(*POWERFIT, "--report", "--refine", "-d", "out")
    page = Page()
    assert page.headline == "Fit 1 stands clear of every other pose"
    said = re.search(r"The probability of .*", Path("out/powerfit.log").read_text())[0]
    assert said in page.text
    assert page.is_drawn_as(0, "out/fit_1.pdb")
    assert page.is_drawn_as(1, "out/fit_2.pdb")


def test_a_doubt_comes_first_and_once():
    succeed(*DISVIS)
    page, made = Page("."), json.loads(Path(RECORD).read_text())["assessment"]
    doubt = made["doubts"][0]["text"]
    assert page.text.count(doubt) == 1
    assert page.text.index("links: in doubt") < page.text.index(doubt)
    assert page.text.index(doubt) < page.text.index("They hold together")


def test_the_mirror_image_is_shown_if_the_fits_lie_in_it():
    succeed("em2em", "map.mrc", "mirror.mrc", "--flip-hand")
    succeed(*POWERFIT, "--report", "-d", "plain")
    succeed("powerfit", "mirror.mrc", *POWERFIT[2:], "--flip-hand", "--report", "-d", "out")
    assert "mirror image" in Page().text
    assert list(Page().voxels()) == list(Page("plain").voxels())


def test_a_large_map_is_averaged_in_place():
    write_map("large.mrc", (104, 102, 100), lambda x, y, z: 40 + x)
    grid = _report.coarse_map(_core.read_map(Path("large.mrc"), None, print), "large.mrc")
    assert (grid["shape"], grid["origin"], grid["spacing"]) == ([52, 51, 50], [11, 21, 31], 4)
    row = zlib.decompress(base64.b64decode(grid["values"]))[:52]
    means = [40.5 + 2 * x for x in range(52)]
    assert [byte * grid["unit"] for byte in row] == pytest.approx(means, abs=grid["unit"] / 1.99)


def test_links_to_fixed_subunits_are_measured():
    Path("fixed.pdb").write_text("".join(prepare.read_atoms("C")))
    add_links(FALSE_LINK)
    succeed(*POWERFIT, "--fixed", "fixed.pdb", "--restraints", "links.txt", "--report", "-d", "out")
    page = Page()
    assert "It meets 2 of its 3 links" in page.text
    length = math.dist(
        alphas(atoms("out/fit_1.pdb"))["E", 22], alphas(atoms("fixed.pdb"))["C", 213]
    )
    shown = re.search(r"E GLU 22 CA - C LYS 213 CAmet([\d.]+) Å", page.text)[1]
    assert float(shown) == pytest.approx(length, abs=0.052)  # Both are rounded.


def test_a_screen_names_the_best_model_and_those_left_out():
    Path("empty.pdb").touch()
    succeed(*SCREEN, "ligand.pdb", "model.pdb", "empty.pdb", "-d", "out")
    page = Page()
    assert page.headline == "model.pdb fits the map best"
    assert "1 file could not be read" in page.text
    assert page.is_drawn_as(0, "out/fit_1.pdb")
    assert page.is_drawn_as(1, "out/fit_2.pdb")


def test_a_screen_of_thousands_makes_a_small_page():
    found = sixdock.screen("map.mrc", 8, ["model.pdb", "absent.pdb"], angle=36)
    good, bad = found._rows
    found._rows = [good.renamed(b"m%d.pdb" % n) for n in range(5000)] + [bad] * 5000
    found._sources, found._solutions = found._sources * 5000, found._solutions * 5000
    found.write(".", num=30)
    page = Page(".")
    assert page.headline == "It is one of these 5000, which share a fold"
    assert len(page.source) < 1e6


def test_an_assembly_says_what_it_could_not_place():
    Path("absent.pdb").write_text("".join(prepare.read_atoms("A")))
    succeed(*ASSEMBLE, "model.pdb", "absent.pdb", "-d", "out")
    page = Page()
    assert page.headline == "1 of the 2 subunits found a place"
    assert "absent.pdb could not be placed" in page.text
    assert page.is_drawn_as(0, "out/model.pdb")


def test_an_assembly_of_nothing_says_so():
    Path("absent.pdb").write_text("".join(prepare.read_atoms("A")))
    succeed(*ASSEMBLE, "absent.pdb", "-d", "out")
    assert Page().headline == "No subunit could be placed"


def test_a_fit_without_a_solution_says_so():
    true = sixdock.Map("map.mrc")
    negative = sixdock.Map(3 * true.values.max() - true.values, voxel_size=2, origin=true.origin)
    fits = sixdock.fit(negative, 8, "model.pdb", angle=360, region=(57.5, -5.8, 15.2, 1))
    assert len(fits) == 0
    fits.write("out")
    assert Page().headline == "No fit was found"


@both_commands
def test_a_copied_folder_is_enough_and_no_stale_page_stays(command, folder):
    succeed(*command, "--report", "-d", "out")
    first = Page().source
    succeed(*command, "--no-report", "-d", "out")
    assert not Path("out/report.html").exists()
    assert Path("out/old_report.html").read_text(encoding="utf-8") == first
    shutil.move("out", "copy")
    for path in folder.glob("*.*"):
        path.unlink()
    succeed("sixdock", "report", "copy")
    assert Page("copy").source.replace(" --no-report -d", " --report -d") == first


@pytest.mark.parametrize(
    "command",
    [
        [*DISVIS, "-wc", "--min-plddt", "0", "--receptor-chains", "E", "--delimiter", ";"],
        [*POWERFIT, "--report", "-nl", "--region", "50", "0", "-5", "99", "--fixed", "ligand.pdb"],
    ],
    ids=["disvis", "powerfit"],
)
def test_a_merge_gives_a_command_that_repeats_the_search(command):
    succeed(*command, "--shard", "0/1", "-d", "shard")
    assert "sixdock merge" in fail("sixdock", "report", "shard")
    succeed("sixdock", "merge", "shard", "-d", "out")
    shutil.move("out", "merged")
    succeed(*shlex.split(Page("merged").first("pre")))
    assert results("out") == results("merged")
    assert Page().headline == Page("merged").headline


def test_a_call_is_quoted_so_that_it_runs_again():
    fits = sixdock.fit(Path("map.mrc"), 8, "model.pdb", angle=36, region=(50, 0, -5, 99))
    fits.write("out")
    call = Page().first("pre")
    assert call == "sixdock.fit('map.mrc', 8, 'model.pdb', angle=36, region=[50, 0, -5, 99])"
    assert list(eval(call).cc) == list(fits.cc)


def test_names_stay_text():
    name = os.fsdecode(b"<img src=x onerror=alert(1)>\"'$title&amp;\xff<!--.pdb")
    Path("<").mkdir()
    for path in (name, "</script>.pdb"):
        shutil.copy("model.pdb", path)
    Path("odd.pdb").write_text(Path("receptor.pdb").read_text().replace(" E ", " < "))
    Path("odd.txt").write_text("< 22 CA D 22 CA 0 23\n")
    shutil.copy("map.mrc", "</script>.mrc")
    for command in (
        ["disvis", "odd.pdb", name, "odd.txt", *DISVIS[4:], "-is", "auto"],
        ["sixdock", "screen", "</script>.mrc", "8", "-a", "36", name, "</script>.pdb"],
        [*ASSEMBLE, name],
    ):
        succeed(*command, "-d", "out")
        page = Page()
        assert page.tags.count("script") == 2
        assert "img" not in page.tags
        assert "<img src=x onerror=alert(1)>\"'$title&amp;\\" in page.text
        assert page.scene["bodies"]


@pytest.mark.parametrize("delimiter", [",", ";", "\t"])
def test_no_cell_is_a_formula_wherever_a_spreadsheet_splits(delimiter):
    names = ["=1+1.pdb", "a;=2;b,@SUM(3),c\t+4\n-5.pdb"]
    for name in names:
        Path(name).touch()
    shutil.copy("model.pdb", names[1])
    succeed(*SCREEN, *names, "--delimiter", delimiter, "-d", "out")
    for guess in ",;\t":
        with Path("out/screen.csv").open(newline="") as file:
            rows = list(csv.reader(file, delimiter=guess))
        assert not [c for row in rows for c in row if re.match(r"[=+@]|-5\.pdb", c)]
        assert guess != delimiter or [len(row) for row in rows] == [20] * 3


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (None, f"has no {RECORD}"),
        ('{"format": "sixdock report", "vers', "damaged"),
        ('{"format": "sixdock report", "version": 1, "job": "disvis"}', "damaged"),
        ('{"format": "sixdock report", "version": 2}', "later sixdock"),
        ("[]", "not the record"),
        pytest.param("[" * 100_000, "damaged", id="nested"),
        pytest.param(
            json.dumps(json.loads((STORED / "screen-report-1.json").read_text()) | {"repeat": 1}),
            "damaged",
            id="a number for a text",
        ),
    ],
)
def test_a_folder_without_a_sound_record_gets_a_message(content, cause):
    Path("report.html").write_text("earlier")
    if content:
        Path(RECORD).write_text(content)
    assert cause in fail("sixdock", "report", ".")
    assert Path("report.html").read_text() == "earlier"


@pytest.mark.parametrize(
    ("job", "headline", "detail"),
    [
        ("disvis", "Restraint 3 looks false", "The likely interface has"),
        ("powerfit", "Fit 1 stands clear of every other pose", "It meets 2 of its 3 links"),
        ("screen", "model.pdb fits the map best", "1 file could not be read"),
        ("assemble", "2 of the 3 subunits found a place", "The assembly misses link 3"),
    ],
)
def test_records_of_version_1_still_open(job, headline, detail):
    """The stored files stand for users' own, and must never be made anew."""
    shutil.copy(STORED / f"{job}-report-1.json", RECORD)
    succeed("sixdock", "report", ".", "-o", "out/report.html")
    page = Page()
    assert page.headline == headline
    assert detail in page.text
    assert max(byte for byte, _ in page.voxels()) > 1


def test_a_page_does_not_replace_its_own_record(folder):
    succeed(*DISVIS, "-d", "out")
    record = Path("out/sixdock-report.json").read_bytes()
    succeed("sixdock", "report", "out", "-o", "out/sixdock-report.json")
    assert Path("out/input_sixdock-report.json").read_bytes() == record
