"""Verdicts and docked poses, on neighbours in the ring of 1TII, whose true pose is known."""

import itertools
import math
import re
from pathlib import Path

import numpy as np
import pytest

import prepare
import sixdock
from commands import fail, results, succeed, table
from models import alphas, atoms, rmsd, rows
from pages import Page
from sixdock._report import figures, scene
from tables import numbered, shifted

CRYSTAL = alphas(prepare.read_atoms("DEF"))
KINDS = {int(atom[22:26]): atom[17:20] for atom in prepare.read_atoms("D")}
MOLECULES = ["e.pdb", "d.pdb"]
COARSE = ["-a", "44", "-vs", "2"]
# A link is a residue of E, one of D, and a bound. These span over 35 Å in the crystal.
FALSE = (54, 22, 12)
STRAYS = [(8, 85, 18), (57, 43, 18), (78, 85, 18)]


@pytest.fixture(autouse=True)
def _neighbours(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("e.pdb").write_text("".join(prepare.read_atoms("E")))
    Path("d.pdb").write_text("".join(map(prepare.turned, prepare.read_atoms("D"))))


def span(a, b, neighbour="D"):
    return math.dist(CRYSTAL["E", a], CRYSTAL[neighbour, b])


def short_links(count, neighbour="D"):
    """Spread over the interface, with bounds that the crystal just meets."""
    pairs = [pair for pair in itertools.product(KINDS, KINDS) if span(*pair, neighbour) < 8]
    picked = pairs[:: len(pairs) // count][:count]
    return [(a, b, math.ceil(span(a, b, neighbour) + 1)) for a, b in picked]


def write_links(links):
    Path("links.txt").write_text("".join(f"E {a} CA D {b} CA 0 {d}\n" for a, b, d in links))


def search(links, **options):
    """Its files go to out/."""
    write_links(links)
    options = {"angle": 44, "voxel_size": 2} | options
    found = sixdock.interaction_space(*MOLECULES, "links.txt", **options)
    found.write("out")
    return found


def is_drawn_boldly(page):
    return page.scene["bodies"][1]["colour"] == scene.TEAL


@pytest.mark.parametrize("turns", [1, 2, 3])
def test_links_that_the_grid_misses_are_kept_however_the_ligand_is_turned(turns):
    ligand = prepare.read_atoms("D")
    for _ in range(turns):
        ligand = list(map(prepare.turned, ligand))
    Path("d.pdb").write_text("".join(ligand))
    assert span(*FALSE[:2]) > 30
    found = search([*short_links(8), FALSE], sets=True)
    assert found.at_least[8] == 0
    assert found.verdicts == ["kept"] * 8 + ["rejected"]
    assert Page().tone == "sure"
    assert rmsd(atoms("out/set_1.pdb"), prepare.read_atoms("D")) < 2


def test_a_plain_search_rejects_nothing_and_points_to_sets():
    write_links(short_links(8))
    said = succeed("disvis", *MOLECULES, "links.txt", *COARSE, "-d", "out").stdout
    assert table("out/accessible_complexes.out")[8][3] == 0
    page = Page()
    assert page.tone == "doubt"
    for text in (said, page.text):
        assert "--sets looks between them" in text
        assert not re.search("rejected|is false|looks? false", text, re.IGNORECASE)


def test_a_link_s_probability_falls_with_its_miss_and_gives_its_verdict():
    a, b = FALSE[:2]
    misses = [-3, 2.5, 12]
    found = [search([*short_links(8), (a, b, span(a, b) - miss)], sets=True) for miss in misses]
    assert [one.verdicts[8] for one in found] == ["kept", "undecided", "rejected"]
    held, narrow, far = (one.link_probabilities[8] for one in found)
    assert held > 0.99
    assert 0.1 < narrow < 0.9
    assert far < 0.01


@pytest.mark.parametrize(("sets", "verdict"), [(False, "suspect"), (True, "rejected")])
def test_a_link_that_costs_nearly_every_complex_is_not_required(sets, verdict):
    true = [(a, b, 22) for a, b, _ in short_links(4)]
    found = search([*true, (1, 85, 18)], sets=sets)
    assert search(true).at_least[-1] > 100 * found.at_least[-1] > 0
    assert found.verdicts[4] == verdict
    assert min(found.link_probabilities[:4]) > 0.85


def test_a_handful_of_complexes_is_never_green():
    found = search([(a, b, 11) for a, b, _ in short_links(2)])
    assert 0 < found.at_least[2] < 100
    assert found.verdicts == ["undecided", "undecided"]
    assert (Page().tone, Page().headline) == ("doubt", "All 2 restraints can hold at once")


def test_a_row_s_fdr_is_its_prior():
    """The last two links conflict, and the comments are as `sixdock links` writes them."""
    (a, b, _), *others = short_links(2)

    def probabilities(fdr):
        write_links([*((c, d, 40) for c, d, _ in others), (a, b, 18), (*FALSE[:2], 18)])
        first, second, third = Path("links.txt").read_text().splitlines(keepends=True)
        Path("links.txt").write_text(f"{first}{second}# from: E - D, FDR {fdr}, t.csv\n{third}")
        found = sixdock.interaction_space(*MOLECULES, "links.txt", angle=44, voxel_size=2)
        return found.link_probabilities

    assert probabilities("0.6")[2] < probabilities("0")[2] / 2
    assert list(probabilities("60%")) == list(probabilities("0,6")) == list(probabilities("<0.6"))
    assert list(probabilities("nan")) == list(probabilities("-0.01")) == list(probabilities("0"))


def test_the_poses_do_not_depend_on_how_the_ligand_is_turned():
    links = [(a, b, 25) for a, b, _ in short_links(4)]
    before = search(links, dock=True)
    Path("d.pdb").write_text("".join(prepare.read_atoms("D")))
    after = search(links, dock=True)
    assert after.poses[0].coordinates == pytest.approx(before.poses[0].coordinates, abs=0.5)
    assert after.pose_probabilities[0] == pytest.approx(before.pose_probabilities[0], abs=0.05)


def test_a_ligand_is_docked_though_its_side_chains_are_elsewhere_and_a_link_is_false():
    """Chain G has its own rotamers, and here the tips of its long side chains are moved too."""
    random = np.random.default_rng(1)

    def loosened(atom):
        is_tip = atom[17:20] in ("LYS", "ARG", "GLU", "GLN") and atom[14] in "DEZH"
        atom = shifted(atom, random.normal(0, 1.2, 3)) if is_tip else atom
        return f"{atom[:21]}D{atom[22:]}"

    Path("d.pdb").write_text("".join(map(loosened, prepare.read_atoms("G"))))
    found = search([*((a, b, 22) for a, b, _ in short_links(5)), FALSE], dock=True)
    first = alphas(atoms("out/pose_1.pdb"))
    assert max(math.dist(first["D", number], CRYSTAL["D", number]) for number in KINDS) < 5
    assert found.verdicts[:5] == ["kept"] * 5
    assert found.link_probabilities[5] < 0.5


def test_dock_trims_a_predicted_model_unless_told_not_to():
    def predicted(atom, plddt):
        return f"{atom[:60]}{plddt:6.2f}{atom[66:]}"

    body = prepare.read_atoms("D")
    last = next(a for a in reversed(body) if a[12:16] == " CA ")
    tail = [numbered(shifted(last, (0, 0, 3.8 * n + 30)), 200 + n) for n in range(20)]
    lines = [predicted(a, 92) for a in body] + [predicted(a, 30) for a in tail]
    Path("d.pdb").write_text("".join(lines))
    write_links([*short_links(4), (22, 210, 30)])
    command = ["sixdock", "dock", *MOLECULES, "links.txt", *COARSE]
    done = succeed(*command, "-d", "out")
    assert "D 210 was removed" in done.stderr
    assert len(atoms("out/pose_1.pdb")) - len(body) in (0, 1)
    assert len(rows("out/verdicts.out")) == 4
    succeed(*command, "--min-plddt", "0", "-d", "whole")
    assert (len(atoms("whole/pose_1.pdb")), len(rows("whole/verdicts.out"))) == (len(lines), 5)


def test_links_that_any_pair_would_meet_are_worth_nothing():
    found = search([(a, b, 90) for a, b, _ in short_links(4)], dock=True)
    assert found.verdicts == ["kept"] * 4
    assert found.kept_by_chance == 1
    assert not found.pose_is_fixed
    page = Page()
    assert page.tone == "doubt"
    assert not is_drawn_boldly(page)


def test_good_packing_alone_does_not_fix_a_pose():
    """Both neighbours in the ring pack well, and such loose links can't say which is meant."""
    found = search([(a, b, 35) for a, b, _ in short_links(3)], dock=True)
    assert min(rmsd(atoms("out/pose_1.pdb"), prepare.read_atoms(chain)) for chain in "DF") < 2
    assert found.pose_probabilities[0] < 0.99
    assert not found.pose_is_fixed


def test_links_to_the_other_neighbour_make_a_second_site():
    found = search([*short_links(6), *short_links(5, "F")], sets=True)
    assert found.verdicts == ["kept"] * 6 + ["alternative"] * 5
    assert not found.pose_is_fixed
    assert Page().headline == "The restraints point to more than one binding site"
    assert rmsd(atoms("out/set_2.pdb"), prepare.read_atoms("F")) < 5


def test_a_few_false_links_that_fit_together_make_no_second_site():
    found = search([*short_links(8), *STRAYS], sets=True)
    assert [8, 9, 10] in found.compatible_sets
    assert found.verdicts[:8] == ["kept"] * 8
    assert max(found.link_probabilities[8:]) < 0.5
    assert Page().headline != "The restraints point to more than one binding site"


def test_the_docked_pose_is_the_crystal_s_and_gives_the_interface():
    links = [(a, b, 16) for a, b, _ in short_links(6)] + [FALSE]
    found = search(links, dock=True, contacts=True)
    assert found.pose_is_fixed
    assert rmsd(atoms("out/pose_1.pdb"), prepare.read_atoms("D")) < 2
    assert list(found.pose_probabilities) == sorted(found.pose_probabilities, reverse=True)
    listed = np.array(table("out/poses.out"))
    assert len(listed) == len(found.poses) == len(list(Path("out").glob("pose_*.pdb"))) > 1
    assert listed[:, 1] == pytest.approx(found.pose_scores, abs=0.051)
    poses = [atoms(f"out/pose_{n + 1}.pdb") for n in range(len(listed))]
    assert min(rmsd(*two) for two in itertools.combinations(poses, 2)) > 9
    spans = [[math.dist(CRYSTAL["E", a], alphas(p)["D", b]) for a, b, _ in links] for p in poses]
    assert found.pose_distances == pytest.approx(np.array(spans), abs=0.01)
    assert listed[:, 5:-1] == pytest.approx(np.array(spans), abs=0.06)
    assert listed[:, -1] == pytest.approx(found.pose_probabilities, abs=0.001)
    assert [float(row[-1]) for row in rows("out/verdicts.out")] == pytest.approx(
        found.link_probabilities, abs=0.001
    )
    assert found.pose_distances[0, :6].max() <= 16

    first = alphas(poses[0])
    partners = [first["D", int(name[2:])] for name in found.ligand_contacts]
    for name, contacts in found.receptor_contacts.items():  # A mean over poses close to the first.
        spans = [math.dist(CRYSTAL["E", int(name[2:])], p) for p in partners]
        assert sum(d <= 8 for d in spans) - 0.05 <= contacts <= sum(d <= 12 for d in spans) + 0.05

    # A random pair is kept if the pose meets it.
    fixed, moving = ({KINDS[link[end]] for link in links} for end in (0, 1))
    bounds = [
        math.dist(CRYSTAL["E", a], first["D", b]) <= bound
        for a, b, (*_, bound) in itertools.product(KINDS, KINDS, links)
        if KINDS[a] in fixed and KINDS[b] in moving
    ]
    assert found.kept_by_chance == pytest.approx(np.mean(bounds), abs=0.03)

    page = Page()
    assert is_drawn_boldly(page)
    assert page.is_drawn_as(1, "out/pose_1.pdb")
    assert all(f"{one:.1f} Å" in page.text for one in found.pose_distances[0])


def test_poses_do_not_depend_on_threads_or_shards():
    write_links([(a, b, 16) for a, b, _ in short_links(6)])
    command = ["disvis", *MOLECULES, "links.txt", *COARSE, "--dock"]
    succeed(*command, "-p", "1", "-d", "whole")
    for shard in "01":
        succeed(*command, "-p", "3", "--shard", f"{shard}/2", "-d", shard)
    succeed("sixdock", "merge", "0", "1", "-d", "merged")
    assert results("merged") == results("whole")
    assert "pose_1.pdb" in results("whole")


def test_an_interface_is_given_below_the_cutoff():
    write_links([*short_links(8), FALSE, *STRAYS])
    said = succeed("disvis", *MOLECULES, "links.txt", *COARSE, "-is", "auto").stdout
    assert table("accessible_complexes.out")[12 - 3][3] == 0
    assert "residues with over 0.5 contacts" in said
    named = [int(row[2]) for row in rows("interface.out") if row[0] == "receptor"]
    assert len(named) > 5
    assert all(min(span(a, b) for b in KINDS) < 12 for a in named)


def test_a_link_has_one_number_and_one_verdict_everywhere():
    true = short_links(8)
    write_links([true[0], (999, 1, 30), *true[1:], FALSE])
    flags = [*COARSE, "--skip-missing", "--dock", "-is", "auto", "-d", "out"]
    said = succeed("disvis", *MOLECULES, "links.txt", *flags).stdout
    numbers = ["1", *map(str, range(3, 11))]
    assert [row[:2] for row in rows("out/verdicts.out")] == [
        [number, "rejected" if number == "10" else "kept"] for number in numbers
    ]
    assert re.findall(r"(\w+): restraint (\d+)", said) == [("Rejected", "10")]
    assert Page().headline == "Restraint 10 looks false"
    assert rows("out/violations.out")[0] == [row[0] for row in rows("out/z-score.out")] == numbers
    assert rows("out/compatible_sets.out")[0][4] == "+".join(numbers[:-1])
    assert re.findall(r"link_(\d+)", Path("out/poses.out").read_text()) == numbers
    assert (
        re.findall(r"! restraint (\d+)", Path("out/haddock_links.tbl").read_text()) == numbers[:-1]
    )
    assert "link_10_rejected" in Path("out/view.cxc").read_text()
    found = sixdock.interaction_space(
        *MOLECULES, "links.txt", angle=44, voxel_size=2, skip_missing=True
    )
    assert list(map(str, found.to_dataframe().index)) == numbers

    Path("dropped").write_text(succeed("sixdock", "drop", "out", "10").stdout)
    assert "restraint 2 was skipped" in fail("sixdock", "drop", "out", "2")
    assert [row[1] for row in table("dropped")] == list(search(true).at_least.astype(int))


def test_links_within_one_copy_of_a_homomer_are_set_aside():
    within = [(10, 14, 12), (50, 53, 12)]
    assert all(span(a, b, "E") < bound for a, b, bound in within)
    found = search([*within, (30, 30, 20)], homomer=True, sets=True)
    assert found.verdicts == ["intra", "intra", "undecided"]
    assert found.compatible_sets[0] == [2]
    search(within, homomer=True, sets=True)
    assert (Page().tone, Page().headline) == ("bad", "One copy meets every restraint alone")


def test_haddock_gets_what_holds_merged_chains_together():
    Path("e.pdb").write_text("".join(prepare.read_atoms("EF")))
    search([(a, b, 20) for a, b, _ in short_links(3)], contacts=True, angle=90, voxel_size=3)
    text = Path("out/haddock_links.tbl").read_text()
    end = r"\(segid A and resid (\d+) and name CA\)"
    ties = re.findall(rf"assign {end} {end} (\S+) 0 0", text)
    places = alphas(atoms("out/haddock_receptor.pdb"))
    assert len(ties) == 6
    for a, b, distance in ties:
        assert int(a) <= len(KINDS) < int(b)
        assert math.dist(places["A", int(a)], places["A", int(b)]) == pytest.approx(
            float(distance), abs=0.01
        )
    assert "molecule B" not in text
    files = [f"out/haddock_{name}" for name in ("receptor.pdb", "ligand.pdb", "links.tbl")]
    again = sixdock.interaction_space(*files, angle=90, voxel_size=3)
    assert len(again.verdicts) == text.count("! restraint")


def test_links_that_are_numbered_otherwise_are_never_green():
    lysines = [number for number, kind in KINDS.items() if kind == "LYS"]
    too_loose = "Most false links would have been kept too."
    assert search([(a, a, 60) for a in lysines]).doubts == [too_loose]
    found = search([(a - 2, a, 60) for a in lysines])
    assert f"shifted by +2, {len(lysines)} of {len(lysines)} are lysines" in found.doubts[0]
    assert Page().tone == "doubt"


def test_the_histogram_counts_lengths_in_bins():
    lengths = [(4.5, "a"), (5, "a"), (4.2, "b"), (19.5, "b")]
    svg = figures.histogram("h", lengths, {"a": "red", "b": "blue"}, {10})
    boxes = re.findall(r'<rect x="(.*?)" y=".*?" width="30.0" height="(.*?)" fill="(\w+)"', svg)
    # The axis has 20 bins of 1 Å, from 50 to 690, and the tallest bar is 176 high.
    drawn = [((float(x) - 51) / 32, round(float(high) * 3 / 176), fill) for x, high, fill in boxes]
    assert drawn == [(4, 2, "red"), (4, 1, "blue"), (19, 1, "blue")]
    assert '<line x1="370.0"' in svg


@pytest.mark.parametrize("bounds", [(12, 12, 12, 12, 12), (12, 13, 14, 15, 16)])
def test_a_false_link_gains_nothing_by_being_listed_again(bounds):
    true = [(a, b, 14) for a, b, _ in short_links(4)]
    once = search([*true, (*FALSE[:2], 12)], sets=True).verdicts
    often = search([*true, *((*FALSE[:2], bound) for bound in bounds)], sets=True).verdicts
    assert once[:4] == often[:4] == ["kept"] * 4
    assert "kept" not in often[4:]
    assert "more than one binding site" not in Path("out/report.html").read_text()


def test_links_that_nearly_any_complex_meets_earn_no_green_page():
    assert search(short_links(1)).verdicts == ["undecided"]
    found = search([(a, b, 70) for a, b, _ in short_links(5)])
    assert set(found.verdicts) == {"kept"}
    assert Page().tone == "doubt"
    search([(a, b, 20) for a, b, _ in short_links(5)], sets=True)
    assert Page().tone == "sure"


def test_a_trace_earns_no_green_page():
    Path("e.pdb").write_text("".join(a for a in prepare.read_atoms("E") if a[12:16] == " CA "))
    assert set(search([(a, b, 20) for a, b, _ in short_links(5)]).verdicts) == {"kept"}
    assert Page().tone == "doubt"
