"""Checking models against cross-links."""

import os
from collections.abc import Iterable, Mapping, Sequence
from contextvars import copy_context
from dataclasses import asdict
from pathlib import Path
from typing import Any

from .. import _core, _report
from .._links.chains import mapping_options, protein_chain
from .assessment import Assessment, assessment_of, tell
from .host import host, keeping_warnings
from .library import in_folder
from .link_tables import Paths, read_table
from .results import Result, delimiter_bytes
from .structures import Structure, StructureLike, files_of, is_one_structure, name_of
from .values import Floats, PathLike, counted, frozen, is_path, thread_count

_MOST_SHOWN = 10


@keeping_warnings
def check(
    table: Paths,
    models: "StructureLike | Iterable[StructureLike]",
    *,
    solvent: bool = False,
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
    keep_solvent: bool = False,
    all_models: bool = False,
    threads: int | None = None,
) -> "LinkCheck":
    """Measures cross-links in models, and ranks the models: what `sixdock check` does.

    table:        a search engine's export or a plain table of links, or a list of them.
    models:       structures, or folders of them. Chains and numbering are found by sequence.
    solvent:      measure along the shortest path through solvent, and not in a straight line.
    max_distance: a link holds up to this, in angstroms; by default 30, or 35 through solvent.
    linkers:      the same for single linkers or tables, as in {"EDC": 20}.
    min_score, max_score, max_fdr: leave out the rows beyond these; the FDR is 0.05 by default.
    fasta:        the proteins' sequences, for a table without peptides; one file or several.
    columns:      what a table calls its columns, as in {"protein1": "Bait", "residue1": "Site"}.
    map:          the chains of proteins whose sequences are not known, as in ["Rpb2=B"].
    atom:         at both ends; by default CA.
    max_move:     an end that is not modelled may move by this many residues, with a longer bound.
    keep_solvent, all_models: as for `Structure`.
    """
    given = dict(locals())
    repeat = host().repeat(check, given)
    sources = _sources(models)
    bound = {"usual_bound": _core.usual_solvent_bound} if solvent else {}
    links, files = read_table(given, **bound)
    mapping = mapping_options([protein_chain(text) for text in map], atom, max_move)
    context = copy_context()

    def read(index: int) -> _core.Structure | bytes:
        """It is called on the library's threads, which lack this one's host."""
        options: Any = {"keep_solvent": keep_solvent, "all_models": all_models}
        try:
            return context.copy().run(Structure, sources[index], **options)._atoms
        except _core.Error as error:
            if error.kind != "input":
                raise
            return str(error).encode(errors="backslashreplace")

    names = [os.fsencode(name_of(one)) for one in sources]
    cores = thread_count(threads)
    found = _core.check(links, names, read, mapping, bool(solvent), cores, host().tell)
    host().tell(False, "  rank    held  tested  by chance  model")
    for one in found.models()[:_MOST_SHOWN]:
        counts = f"{one['held']:8}{one['tested']:8}{one['by_chance']:11.1f}"
        host().tell(False, f"{one['rank']:6}{counts}  {one['name']}")
    tell(assessment_of(found.assessment))
    files += [path for one in sources for path in files_of(one)]
    return LinkCheck(found, bool(solvent), files, repeat)


def _sources(models: Any) -> list[StructureLike]:
    given = [models] if is_one_structure(models) else list(models)
    for item in given:
        if is_path(item) and not os.path.exists(item):  # noqa: PTH110
            Structure(item)  # It says why there is no such file.
    return [one for item in given for one in (in_folder(Path(item)) if is_path(item) else [item])]


class LinkCheck(Result):
    """What `check` found. The models are in the order of their ranks, the best first.

    `to_dataframe()` has a row for each model.
    """

    def __init__(self, found: _core.Check, solvent: bool, files: list[Path], repeat: str) -> None:
        self._found = found
        self._models: list[_report.Facts] = found.models()
        self._solvent = solvent
        self._files = files
        self._repeat = repeat

    @property
    def assessment(self) -> Assessment:
        """The conclusion, as the log and the report give it."""
        return assessment_of(self._found.assessment)

    @property
    def models(self) -> list[str]:
        """[m]: their names."""
        return [one["name"] for one in self._models]

    @property
    def ranks(self) -> list[int]:
        """[m]: from 1. Models that the links cannot tell apart share a rank."""
        return [one["rank"] for one in self._models]

    @property
    def held(self) -> list[int]:
        """[m]: how many links are within their bounds."""
        return [one["held"] for one in self._models]

    @property
    def by_chance(self) -> Floats:
        """[m]: how many would be, were their ends picked at random among residues of their kind."""
        return frozen([one["by_chance"] for one in self._models])

    @property
    def links(self) -> list[str]:
        """[i]: such as "Rpb1 34 - Rpb2 58", in the table's names and numbers."""
        return [f"{link['end1']} - {link['end2']}" for link in self._found.links_in_best()]

    @property
    def distances(self) -> Floats:
        """[m, i]: in angstroms, between the nearest copies. It is NaN if the model lacks an end,
        and infinite if no path through solvent reaches one."""
        return frozen(self._found.distances())

    def write(self, directory: PathLike, *, delimiter: str = "", report: bool = True) -> None:
        """Writes the files of `sixdock check`. Without a delimiter, commas part the columns."""
        with self._writing(directory, "check", r"(models|distances)\.csv") as files:
            self._found.add_to(files, delimiter_bytes(delimiter))
            self._add_report(files, self._report_facts(), report)

    def _report_facts(self) -> _report.Facts:
        return {
            "job": "check",
            "assessment": asdict(self.assessment),
            "solvent": self._solvent,
            "account": self._found.account,
            "models": self._models,
            "best": _core.backbone(self._found.best),
            "links": self._found.links_in_best(),
        }

    def _summary(self) -> str:
        return f"{counted(len(self._models), 'model')}; {self.assessment.headline}"

    def _columns(self) -> dict[str, Sequence[Any]]:
        counts = [name for name in self._models[0] if name not in ("rank", "name", "behind")]
        columns: dict[str, Sequence[Any]] = {"rank": self.ranks, "model": self.models}
        return columns | {name: [one[name] for one in self._models] for name in counts}
