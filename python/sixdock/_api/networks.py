"""Docking every pair of subunits that cross-links join."""

import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, cast

from .. import _core, _report
from .._links.chains import mapping_options, protein_chain
from . import defaults, output
from .assessment import Assessment, assessment_of, tell
from .host import host, keeping_warnings
from .interaction import search_facts
from .link_tables import Paths, read_table
from .results import Result, delimiter_bytes
from .structures import Structure, StructureLike, files_of, is_one_structure
from .values import PathLike, filled, thread_count


@keeping_warnings
def network(
    table: Paths,
    structures: "StructureLike | Iterable[StructureLike]",
    *,
    by_chain: bool = False,
    full_scan: bool = False,
    min_plddt: float | None = None,
    angle: float = defaults.INTERACTION.angle,
    voxel_size: float = defaults.INTERACTION.voxel_spacing,
    interaction_radius: float = defaults.INTERACTION.interaction_radius,
    max_clash: float = defaults.INTERACTION.max_clash,
    min_interaction: float = defaults.INTERACTION.min_interaction,
    max_distance: float | None = None,
    linkers: Mapping[str, float] | None = None,
    min_score: float | None = None,
    max_score: float | None = None,
    max_fdr: float | None = None,
    fasta: Paths | None = None,
    columns: Mapping[str, str | int] | None = None,
    map: Iterable[str] = (),
    atom: str | None = None,
    max_move: int = 0,
    backend: str = "cpu",
    threads: int | None = None,
) -> "Network":
    """Docks every pair of subunits that has two links or more: what `sixdock network` does.

    structures: one for each subunit, or a single one in which each chain is a subunit.
    by_chain:   each chain is a subunit, in several structures too.
    full_scan:  count the complexes at `voxel_size`, even if that is under 4 angstroms.
    min_plddt:  as for `Structure`. By default, predicted models lose what is badly predicted.

    The other arguments are those of `interaction_space` and of `check`.
    """
    given = dict(locals())
    repeat = host().repeat(network, given)
    sources: Any = [structures] if is_one_structure(structures) else structures
    subunits = [Structure(one) for one in sources]
    if not subunits:
        raise _core.Error("there are no structures; give at least one")
    links, files = read_table(given)
    search = filled(
        _core.InteractionOptions(),
        angle=angle,
        voxel_spacing=voxel_size,
        interaction_radius=interaction_radius,
        max_clash=max_clash,
        min_interaction=min_interaction,
    )
    found = _core.network(
        links,
        [one._atoms for one in subunits],
        [os.fsencode(one.name) for one in subunits],
        mapping_options([protein_chain(text) for text in map], atom, max_move),
        search,
        bool(by_chain),
        bool(full_scan),
        min_plddt,
        host().open_backend(backend),
        thread_count(threads),
        host().log,
        host().tell,
        host().store(),
    )
    tell(assessment_of(found.assessment))
    flags = (
        f"-a {angle:g} -vs {voxel_size:g} -ir {interaction_radius:g} -cv {max_clash:g} "
        f"-iv {min_interaction:g}"
    )
    files += [path for one in subunits for path in files_of(one)]
    return Network(found, flags, files, repeat)


@dataclass(frozen=True)
class LinkedPair:
    """Two subunits of a network, and what their links say.

    receptor, ligand:  their names. The receptor is the larger, and stays where its file has it.
    links:             each with its proteins, linker, score and row.
    verdicts, reasons: for each link, as `InteractionSpace` has them.
    poses:             the ligand in up to ten docked poses, the likeliest first.
    pose_is_fixed:     whether the data fix the first.
    link_probabilities, pose_probabilities: as `InteractionSpace` has them.
    """

    receptor: str
    ligand: str
    links: list[str]
    verdicts: list[str]
    reasons: list[str]
    poses: list[Structure]
    pose_is_fixed: bool
    assessment: Assessment
    link_probabilities: list[float]
    pose_probabilities: list[float]


class Network(Result):
    """What `network` found. `to_dataframe()` has a row for each pair."""

    def __init__(self, found: _core.Network, flags: str, files: list[Path], repeat: str) -> None:
        """`flags` are those with which `disvis` repeats a pair."""
        self._found = found
        self._flags = flags
        self._files = files
        self._repeat = repeat

    @property
    def assessment(self) -> Assessment:
        """The conclusion, as the log and the report give it."""
        return assessment_of(self._found.assessment)

    @property
    def subunits(self) -> list[str]:
        """Their names, without the copies that another stands for."""
        return list(self._found.subunits)

    @property
    def pairs(self) -> list[LinkedPair]:
        """Those that were searched, the largest first."""
        return [_linked_pair(one) for one in self._found.pairs]

    def write(self, directory: PathLike, *, delimiter: str = "", report: bool = True) -> None:
        """Writes the files of `sixdock network`, with a folder for each pair."""
        with self._writing(directory, "network", r"(pairs|verdicts)\.csv") as files:
            self._found.add_to(files, delimiter_bytes(delimiter))
            for pair in self._found.pairs:
                self._add_pair_report(files.stage / pair.folder, pair, report)
            self._add_report(files, self._facts(), report)

    def _add_pair_report(self, folder: Path, pair: _core.LinkedPair, with_page: bool) -> None:
        found = pair.result.findings
        facts = search_facts(
            pair.result, found.receptor, found.ligand, found.restraints, pair.angle
        )
        facts["receptor"]["name"], facts["ligand"]["name"] = pair.receptor, pair.ligand
        inputs = " ".join(next(folder.glob(f"{role}.*")).name for role in ("receptor", "ligand"))
        analyses = "--dock -is auto" if "contacts" in facts else "--dock"
        repeat = f"disvis {inputs} links.txt {analyses} {self._flags} -d full"
        with output.writing(folder, "network") as files:
            with output.new_file(files, _report.record.NAME):
                _report.record.write(files.stage, facts, repeat, pair.warnings)
            if with_page:
                files.add_text(_report.PAGE, _report.page(files.stage))

    def _report_facts(self) -> _report.Facts:
        """In a notebook there are no pairs' folders to link to."""
        facts = self._facts()
        return facts | {"pairs": [pair | {"folder": ""} for pair in facts["pairs"]]}

    def _facts(self) -> _report.Facts:
        return {
            "job": "network",
            "assessment": asdict(self.assessment),
            "account": self._found.account,
            "subunits": self.subunits,
            "pairs": [_row(one) | {"links": _link_rows(one)} for one in self._found.pairs],
            "single_links": [
                {"receptor": one.receptor, "ligand": one.ligand, "link": one.links[0]}
                for one in self._found.single_links
            ],
        }

    def _summary(self) -> str:
        return self.assessment.headline

    def _columns(self) -> dict[str, Sequence[Any]]:
        rows = [_row(one) for one in self._found.pairs]
        return {name: [row[name] for row in rows] for name in rows[0]}


def _linked_pair(pair: _core.LinkedPair) -> LinkedPair:
    result, found = pair.result, pair.result.findings
    ligand = Structure(cast(Any, found.ligand), name=pair.ligand)
    return LinkedPair(
        pair.receptor,
        pair.ligand,
        pair.links,
        result.verdicts,
        result.reasons,
        [ligand._moved(one.pose) for one in found.poses],
        found.pose_is_fixed,
        assessment_of(result.assessment),
        result.link_probabilities,
        result.pose_probabilities,
    )


def _row(pair: _core.LinkedPair) -> _report.Facts:
    return {
        "folder": pair.folder,
        "receptor": pair.receptor,
        "ligand": pair.ligand,
        "total": len(pair.links),
        "kept": pair.kept,
        "pose_is_fixed": pair.result.findings.pose_is_fixed,
        "tone": pair.result.assessment.tone,
        "answer": pair.answer,
    }


def _link_rows(pair: _core.LinkedPair) -> list[_report.Facts]:
    atoms = (one.label.partition("; ")[0] for one in pair.result.findings.restraints)
    result = pair.result
    judged = result.verdicts, result.reasons, result.link_probabilities
    rows = zip(atoms, pair.links, *judged, strict=True)
    names = ("restraint", "atoms", "link", "verdict", "reason", "probability")
    return [dict(zip(names, (n, *row), strict=True)) for n, row in enumerate(rows, start=1)]
