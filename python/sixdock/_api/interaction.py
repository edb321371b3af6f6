"""Where a partner can sit, given distance restraints."""

import os
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Any

from .. import _core, _report
from .._core import option
from . import defaults
from .assessment import Assessment, assessment_of, tell
from .host import Progress, host, keeping_warnings, reporting
from .restraints import RestraintsLike, read_between
from .results import Result, delimiter_bytes
from .structures import Structure, StructureLike, files_of
from .values import Floats, PathLike, counted, frozen, plain, rotation_set, thread_count, whole

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import ArrayLike, NDArray

ANALYSIS_FILES = (
    r"(compatible_sets|verdicts|exact_sets|complexes|interface|poses)\.out|occupancy_\d+\.mrc"
    r"|(receptor|ligand)_interactions\.txt|haddock_(links|interface)\.tbl|view\.(cxc|pml)"
    r"|((set|pose)_\d+|view_receptor|(receptor|ligand)_contacts|haddock_(receptor|ligand))"
    r"\.(pdb|cif)"
)


@keeping_warnings
def interaction_space(
    receptor: StructureLike,
    ligand: StructureLike,
    restraints: RestraintsLike,
    *,
    angle: float = defaults.INTERACTION.angle,
    rotations: "ArrayLike | None" = None,
    voxel_size: float = defaults.INTERACTION.voxel_spacing,
    interaction_radius: float = defaults.INTERACTION.interaction_radius,
    max_clash: float = defaults.INTERACTION.max_clash,
    min_interaction: float = defaults.INTERACTION.min_interaction,
    homomer: bool = False,
    skip_missing: bool = False,
    least_max_distance: float = defaults.RESTRAINT_FILE.least_max_distance,
    sets: bool = False,
    dock: bool = False,
    occupancy: bool = False,
    contacts: bool | PathLike = False,
    min_restraints: int | None = None,
    list_complexes: float | None = None,
    max_complexes: int = defaults.LISTING.most,
    backend: str = "cpu",
    threads: int | None = None,
    progress: Progress = False,
) -> "InteractionSpace":
    """Counts the ways in which two molecules can touch, by the restraints met: what `disvis` does.

    receptor, ligand:   the fixed molecule and the scanning one, which is best the smaller.
    restraints:         a DisVis or HADDOCK file; a search engine's export, or what `links` made of
                        one; rows or a DataFrame of (chain1, residue1, atom1, chain2, residue2,
                        atom2, min, max); or an (n, 8) NumPy array of the receptor's x, y, z, the
                        ligand's x, y, z, min and max. In angstroms.
    voxel_size:         the step between translations, in angstroms.
    interaction_radius: the depth of the layer round the receptor that counts as contact, likewise.
    max_clash:          the most overlap in a complex, in cubic angstroms.
    min_interaction:    the least contact in a complex, likewise.
    homomer:            both molecules are the same, and a restraint may hold either way round.
    skip_missing:       go on without the restraints whose atoms are not there.
    least_max_distance: in a HADDOCK file, lower upper bounds are raised to this.
    sets:               find which restraints hold together, and judge them by docking too. The
                        analyses below do the same.
    dock:               give the ten likeliest poses, by their packing and the restraints.
    occupancy:          map how often the ligand covers each voxel.
    contacts:           count the contacts of the surface's residues, or of those in this file.
    min_restraints:     those two look at complexes that meet this many restraints or more; by
                        default, all but 3.
    list_complexes:     list in complexes.out those that meet this percentage of the most
                        restraints that any meets; of more than `max_complexes` a sample, unless
                        that is 0.

    `help(sixdock)` has the keywords that all calls share.
    """
    repeat = host().repeat(interaction_space, locals())
    fixed, scanning = Structure(receptor), Structure(ligand)
    partners, log = (fixed._atoms, scanning._atoms), host().log
    links = read_between(
        restraints,
        fixed,
        scanning,
        skip_missing=skip_missing,
        least_max_distance=least_max_distance,
    )
    if homomer:
        links = _core.either_way_round(links, *partners, log)

    options = _core.InteractionOptions()
    options.angle, options.rotations = angle, rotation_set(rotations)
    options.voxel_spacing, options.interaction_radius = voxel_size, interaction_radius
    options.max_clash, options.min_interaction = max_clash, min_interaction
    selection = _selection(plain(contacts), *partners)
    listing = _listing(plain(list_complexes), max_complexes)
    if min_restraints is not None and not (occupancy or selection):
        needed = option("occupancy or contacts", "occupancy (-oa) or contacts (-is)")
        log(True, f"{option('min_restraints', 'the cutoff (-ic)')} does nothing without {needed}")
    if sets or dock or occupancy or selection or listing:
        cutoff = None if min_restraints is None else whole(min_restraints, "min_restraints", 1)
        options.analyses = _core.Analyses(occupancy, selection, cutoff, listing, bool(dock))

    problem = _core.interaction_problem(*partners, links, options, log)
    cores = thread_count(threads)
    with reporting(progress) as show:
        engine = host().open_backend(backend)
        partial = host().scan(problem, engine, cores, show)
    remarks: list[tuple[bool, str]] = []
    found = problem.result(partial, lambda *remark: remarks.append(remark), cores, engine)
    for line in _levels(found.at_least):
        host().tell(False, line)
    tell(assessment_of(found.assessment))
    for is_warning, line in remarks:
        host().tell(is_warning, line)
    files = [path for one in (fixed, scanning, restraints, contacts) for path in files_of(one)]
    sampling = problem.angle if rotations is None else None
    asked = {"sets": True, "occupancy": bool(occupancy), "contacts": selection is not None}
    asked["dock"] = bool(dock)
    return InteractionSpace(found, fixed, scanning, links, files, sampling, asked, repeat)


def _selection(
    contacts: bool | PathLike | None, receptor: _core.Structure, ligand: _core.Structure
) -> _core.ResidueSelection | None:
    if not isinstance(contacts, str | os.PathLike):
        return _core.surface_residues(receptor, ligand, host().log) if contacts else None
    with host().reading(Path(contacts)) as file:
        return _core.read_selection(file, receptor, ligand, host().log)


def _listing(percent: float | None, most: int) -> _core.ComplexListing | None:
    listing = _core.ComplexListing()
    if percent is None or percent is False:
        if most != listing.most:
            needed = f"complexes are listed ({option('list_complexes', '-wc')})"
            host().log(True, f"{option('max_complexes')} does nothing unless {needed}")
        return None
    if percent is not True:
        listing.percent = percent
    listing.most = whole(most, "max_complexes", 0, 2**63 - 1)
    return listing


def _levels(at_least: list[float]) -> list[str]:
    """The total, and the three highest levels that any complex reaches."""
    total = len(at_least) - 1
    reached = [k for k in range(1, total + 1) if at_least[k] > 0]
    return [f"{int(at_least[0]):,} complexes touch without clashing"] + [
        f"{int(at_least[k]):,} meet at least {k} of {counted(total, 'restraint')}"
        for k in sorted({*reached[-3:], total})
    ]


def search_facts(
    result: _core.InteractionResult,
    receptor: _core.Structure,
    ligand: _core.Structure,
    restraints: Sequence[_core.Restraint],
    angle: float | None,
) -> _report.Facts:
    """What its report shows. There is no `angle` if the user gave the rotations."""
    facts = _core.interaction_facts(result, restraints)
    facts["space"] = _report.record.packed(facts["space"])
    facts |= {"doubts": result.doubts, "assessment": asdict(assessment_of(result.assessment))}
    molecules = {"receptor": _core.backbone(receptor), "ligand": _core.backbone(ligand)}
    return {"job": "disvis", "angle": angle, **molecules, **facts}


class InteractionSpace(Result):
    """What `interaction_space` found, for N restraints.

    A complex counts as its rotation's weight, which averages 1. Arrays are read-only, and index
    restraints from 0. `to_dataframe()` has a row for each, numbered as in the files.
    """

    def __init__(
        self,
        found: _core.InteractionResult,
        receptor: Structure,
        ligand: Structure,
        restraints: list[_core.Restraint],
        files: list[Path],
        angle: float | None,
        asked: dict[str, bool],
        repeat: str,
    ) -> None:
        self._found = found
        self._receptor = receptor
        self._ligand = ligand
        self._restraints = restraints
        self._files = files
        self._angle = angle
        self._asked = asked
        self._repeat = repeat

    @property
    def assessment(self) -> Assessment:
        """The conclusion, as the log and the report give it."""
        return assessment_of(self._found.assessment)

    @property
    def counts(self) -> Floats:
        """[k], for k = 0 to N: the complexes that meet exactly k restraints."""
        return frozen(self._found.count)

    @property
    def at_least(self) -> Floats:
        """[k]: those that meet k or more."""
        return frozen(self._found.at_least)

    @property
    def violations(self) -> Floats:
        """[k, i]: of the complexes that meet k or more, the fraction that miss restraint i."""
        return frozen(self._found.violated)

    @property
    def z_scores(self) -> Floats:
        """[i]: how much more often than the others restraint i is missed. It is only a hint."""
        return frozen(self._found.z_score)

    @property
    def link_probabilities(self) -> Floats:
        """[i]: the probability that restraint i holds in the true complex."""
        return frozen(self._found.link_probabilities)

    @property
    def verdicts(self) -> list[str]:
        """[i]: "kept", "suspect", "alternative", "undecided", "rejected", "intra" or "untested".

        They are read off `link_probabilities`. Only a search with `sets` or `dock` looks
        between the grid's points, and so only that rejects a restraint.
        """
        return self._found.verdicts

    @property
    def reasons(self) -> list[str]:
        """[i]: why restraint i is not kept, in words. It is empty for a kept one."""
        return self._found.reasons

    @property
    def doubts(self) -> list[str]:
        """What else keeps the answer from being sure, in words."""
        return self._found.doubts

    @property
    def kept_by_chance(self) -> float | None:
        """The share of random pairs of residues, like the linked ones, that would have been kept.
        It needs `sets`, and is None unless some restraint joins two single atoms."""
        return self._findings("sets").kept_by_chance

    @property
    def poses(self) -> list[Structure]:
        """The ligand in up to ten docked poses, the likeliest first. It needs `dock`."""
        return [self._ligand._moved(one.pose) for one in self._findings("dock").poses]

    @property
    def pose_probabilities(self) -> Floats:
        """[p]: the probability that the ligand binds as in pose p. It needs `dock`."""
        self._findings("dock")
        return frozen(self._found.pose_probabilities)

    @property
    def pose_scores(self) -> Floats:
        """[p]: how well pose p packs, in nats: shape, charge and desolvation."""
        return frozen([one.score for one in self._findings("dock").poses])

    @property
    def pose_distances(self) -> Floats:
        """[p, i]: the distance that restraint i spans in pose p, in angstroms."""
        poses, links = self._findings("dock").poses, self._restraints
        spans = [_core.distance_in_pose(link, one.pose) for one in poses for link in links]
        return frozen(spans).reshape(-1, len(links))

    @property
    def pose_is_fixed(self) -> bool:
        """Whether the first pose has a probability of 0.99, and no second site. It needs `sets`."""
        return self._findings("sets").pose_is_fixed

    @property
    def space(self) -> "NDArray[np.int16]":
        """[z, y, x]: the most restraints that a complex meets with the ligand's centre there."""
        return _core.space_values(self._found)

    @property
    def origin(self) -> tuple[float, float, float]:
        """x, y and z of voxel [0, 0, 0] of `space` and `occupancy`, in angstroms."""
        return self._found.lattice.origin

    @property
    def voxel_size(self) -> float:
        """In angstroms."""
        return self._found.lattice.spacing

    @property
    def compatible_sets(self) -> list[list[int]]:
        """The indices of restraints that hold together, the kept ones first. It needs `sets`."""
        return [one.members for one in self._findings("sets").sets]

    @property
    def occupancy(self) -> "dict[int, NDArray[np.float32]]":
        """[k][z, y, x]: of the complexes that meet k or more, the fraction that cover the voxel."""
        findings = self._findings("occupancy")
        return dict(enumerate(_core.occupancy_values(findings), start=findings.cutoff))

    @property
    def receptor_contacts(self) -> dict[str, float]:
        """For residues such as "A:27": the mean number of the ligand's within 10 angstroms, over
        all poses by their probability. It needs `contacts`."""
        return self._findings("contacts").receptor_contacts

    @property
    def ligand_contacts(self) -> dict[str, float]:
        """Likewise for the ligand's residues."""
        return self._findings("contacts").ligand_contacts

    def write(self, directory: PathLike, *, delimiter: str = "", report: bool = True) -> None:
        """Writes the files of `disvis`. Without a delimiter, columns have a fixed width."""
        with self._writing(directory, "disvis", ANALYSIS_FILES) as files:
            self._found.add_to(files, delimiter_bytes(delimiter))
            self._add_report(files, self._report_facts(), report)

    def _report_facts(self) -> _report.Facts:
        partners = self._receptor._atoms, self._ligand._atoms
        return search_facts(self._found, *partners, self._restraints, self._angle)

    def _findings(self, keyword: str) -> _core.Findings:
        if self._found.findings is None or not self._asked[keyword]:
            raise AttributeError(f"this needs interaction_space(..., {keyword}=True)")
        return self._found.findings

    def _summary(self) -> str:
        at_least = self._found.at_least
        if at_least[0] == 0:
            return "no complex"
        most = self._found.most_met
        met = f"{most} of {counted(len(at_least) - 1, 'restraint')}"
        return f"{int(at_least[0]):,} complexes; the best {int(at_least[most]):,} meet {met}"

    def _columns(self) -> dict[str, Sequence[Any]]:
        return {
            "restraint": self._found.numbers,
            "label": [one.label for one in self._restraints],
            "min_distance": [one.min_distance for one in self._restraints],
            "max_distance": [one.max_distance for one in self._restraints],
            "mean_violation": self._found.mean_violation,
            "z_score": self._found.z_score,
            "verdict": self._found.verdicts,
            "probability": self._found.link_probabilities,
        }
