"""Checking models against cross-links."""

import math
from collections.abc import Iterable, Mapping, Sequence
from contextvars import copy_context
from pathlib import Path
from typing import Any, NamedTuple

from .. import _core, _report
from .._links.chains import mapping_options, protein_chain
from .host import host, keeping_warnings
from .library import in_folder
from .results import Result
from .spreadsheet import csv_bytes
from .structures import Structure, StructureLike, files_of, is_one_structure, name_of
from .values import Floats, PathLike, counted, frozen, is_path, thread_count

STRAIGHT_BOUND = 30.0
# A path round the surface is longer than the straight line, most often by a sixth or less.
SOLVENT_BOUND = 35.0
_MODEL_ERROR = 3.0  # Å, by which a good model's distances may be off.
# A dozen residues then lie inside another chain, which brings any links within reach.
_MANY_CLASHES = 10


class _Span(NamedTuple):
    """One link in one model."""

    left_out: str
    distance: float
    bound: float
    chance: float
    atoms: str
    is_between_chains: bool
    ends: list[list[float]]

    @property
    def holds(self) -> bool:
        return not self.left_out and self.distance <= self.bound

    @property
    def state(self) -> str:
        missed = "buried" if math.isinf(self.distance) else "too long"
        return self.left_out or ("holds" if self.holds else missed)


class _Model(NamedTuple):
    name: str
    spans: list[_Span]
    clashes: int
    outline: _report.Facts
    account: str

    @property
    def tested(self) -> list[_Span]:
        return [span for span in self.spans if not span.left_out]

    def counts(self) -> dict[str, Any]:
        counts: dict[str, Any] = {}
        between = [span for span in self.tested if span.is_between_chains]
        for suffix, spans in (("", self.tested), ("_between_chains", between)):
            counts[f"held{suffix}"] = sum(span.holds for span in spans)
            counts[f"tested{suffix}"] = len(spans)
            counts[f"by_chance{suffix}"] = math.fsum(span.chance for span in spans)
        return counts | {"clashes": self.clashes, "interpenetrates": self.clashes >= _MANY_CLASHES}

    def lead_over(self, other: "_Model") -> int:
        """In the links that both have the residues for."""
        spans = zip(self.spans, other.spans, strict=True)
        return sum(a.holds - b.holds for a, b in spans if not a.left_out and not b.left_out)

    def merit(self) -> tuple[bool, int, float]:
        """Whether it is possible at all; the links that hold; and those that would, on average,
        were its distances a little off. That is rounded, so that a model ties with itself
        wherever its file has put it."""
        margins = (span.bound - span.distance for span in self.tested)
        likely = sum(1 + math.tanh(margin / _MODEL_ERROR / 2) for margin in margins) / 2
        return (
            self.clashes < _MANY_CLASHES,
            sum(span.holds for span in self.spans),
            round(likely, 2),
        )


@keeping_warnings
def check(
    table: PathLike | Iterable[PathLike],
    models: "StructureLike | Iterable[StructureLike]",
    *,
    solvent: bool = False,
    max_distance: float | None = None,
    linkers: Mapping[str, float] | None = None,
    min_score: float | None = None,
    max_score: float | None = None,
    max_fdr: float | None = None,
    fasta: PathLike | Iterable[PathLike] | None = None,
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
    from concurrent.futures import ThreadPoolExecutor

    from .._links.tables import read_tables

    repeat = host().repeat(check, locals())
    paths = _paths(table)
    sources = _sources(models)
    fasta_paths = _paths(fasta) if fasta else []
    links = read_tables(
        paths,
        fasta_paths,
        linkers or {},
        columns or {},
        usual_bound=SOLVENT_BOUND if solvent else STRAIGHT_BOUND,
        max_distance=max_distance,
        min_score=min_score,
        max_score=max_score,
        max_fdr=max_fdr,
    )
    options = mapping_options([protein_chain(text) for text in map], atom, max_move)
    remarks: list[list[tuple[bool, str]]] = [[] for _ in sources]

    met: dict[int, dict[str, Any]] = {}
    spans: dict[int, dict[int, _Span]] = {}

    def measure(index: int) -> _Model | _core.Error:
        try:
            model = Structure(sources[index], keep_solvent=keep_solvent, all_models=all_models)
            found, own_links, account = _core.measure_links(
                links, model._atoms, options, bool(solvent), lambda *one: remarks[index].append(one)
            )
        except _core.Error as error:
            return error
        met.update(own_links)
        spans[index] = {key: _Span(*one) for key, one in found.items()}
        clashes = _core.clashes_between_chains(model._atoms)
        return _Model(model.name, [], clashes, _core.backbone(model._atoms), account)

    pool = ThreadPoolExecutor(thread_count(threads))
    try:
        jobs = [pool.submit(copy_context().run, measure, i) for i in range(len(sources))]
        outcomes = [job.result() for job in jobs]
    finally:
        pool.shutdown(cancel_futures=True)
    for remark in dict.fromkeys(remark for own in remarks for remark in own):
        host().tell(*remark)
    absent = _Span("of other proteins", 0, 0, 0, "", False, [])
    for index, outcome in enumerate(outcomes):
        if isinstance(outcome, _Model):
            outcome.spans.extend(spans[index].get(key, absent) for key in sorted(met))
    measured = _without_failures(sources, outcomes)
    best = max(measured, key=_Model.merit)
    account = best.account
    if not best.tested:
        raise _core.Error(f"no link can be tested in {best.name} ({account})")
    host().tell(False, account)
    files = [path for one in (*paths, *sources, *fasta_paths) for path in files_of(one)]
    return LinkCheck(
        [met[key] for key in sorted(met)], measured, account, bool(solvent), files, repeat
    )


def _paths(table: Any) -> list[Path]:
    paths = [table] if is_path(table) else list(table)
    if not paths or not all(is_path(path) for path in paths):
        raise _core.Error("table must be a file's path, or a list of them")
    return [Path(path) for path in paths]


def _sources(models: Any) -> list[StructureLike]:
    given = [models] if is_one_structure(models) else list(models)
    sources = [
        one for item in given for one in (in_folder(Path(item)) if is_path(item) else [item])
    ]
    if not sources:
        raise _core.Error("no models: name files, or folders with .pdb or .cif files")
    return sources


def _without_failures(sources: list[Any], outcomes: list[_Model | _core.Error]) -> list[_Model]:
    measured = [one for one in outcomes if isinstance(one, _Model)]
    for source, outcome in zip(sources, outcomes, strict=True):
        if isinstance(outcome, _core.Error):
            if not measured:
                raise outcome
            host().tell(True, f"{name_of(source)} is left out: {outcome}")
    return measured


class LinkCheck(Result):
    """What `check` found. The models are in the order of their ranks, the best first.

    `to_dataframe()` has a row for each model.
    """

    def __init__(
        self,
        links: list[dict[str, Any]],
        models: list[_Model],
        account: str,
        solvent: bool,
        files: list[Path],
        repeat: str,
    ) -> None:
        def is_here(i: int) -> bool:
            return any(model.spans[i].left_out != "of other proteins" for model in models)

        here = [i for i in range(len(links)) if is_here(i)]
        ranked = sorted(models, key=_Model.merit, reverse=True)
        self._links = [links[i] for i in here]
        self._models = [one._replace(spans=[one.spans[i] for i in here]) for one in ranked]
        self._account = account
        self._solvent = solvent
        self._files = files
        self._repeat = repeat

    @property
    def models(self) -> list[str]:
        """[m]: their names."""
        return [model.name for model in self._models]

    @property
    def ranks(self) -> list[int]:
        """[m]: from 1. Models that the links cannot tell apart share a rank."""
        first: dict[tuple[bool, int, float], int] = {}
        return [first.setdefault(one.merit(), n) for n, one in enumerate(self._models, start=1)]

    @property
    def held(self) -> list[int]:
        """[m]: how many links are within their bounds."""
        return [model.counts()["held"] for model in self._models]

    @property
    def by_chance(self) -> Floats:
        """[m]: how many would be, were their ends picked at random among residues of their kind."""
        return frozen([model.counts()["by_chance"] for model in self._models])

    @property
    def links(self) -> list[str]:
        """[i]: such as "Rpb1 34 - Rpb2 58", in the table's names and numbers."""
        return [f"{link['end1']} - {link['end2']}" for link in self._links]

    @property
    def distances(self) -> Floats:
        """[m, i]: in angstroms, between the nearest copies. It is NaN if the model lacks an end,
        and infinite if no path through solvent reaches one."""
        rows = (model.spans for model in self._models)
        return frozen([[math.nan if one.left_out else one.distance for one in row] for row in rows])

    def write(self, directory: PathLike, *, delimiter: str = "", report: bool = True) -> None:
        """Writes the files of `sixdock check`. Without a delimiter, commas part the columns."""
        with self._writing(directory, "check", r"(models|distances)\.csv") as files:
            files.add_text("models.csv", csv_bytes(self._columns(), delimiter))
            files.add_text("distances.csv", csv_bytes(self._distance_columns(), delimiter))
            self._add_report(files, self._facts(), report)

    def _summary(self) -> str:
        best = self._models[0]
        held = f"{self.held[0]} of {counted(len(best.tested), 'link')}"
        return f"{counted(len(self._models), 'model')}; {held} hold in {best.name}"

    def _columns(self) -> dict[str, Sequence[Any]]:
        counts = [model.counts() for model in self._models]
        columns: dict[str, Sequence[Any]] = {"rank": self.ranks, "model": self.models}
        return columns | {name: [one[name] for one in counts] for name in counts[0]}

    def _link_rows(self, model: _Model) -> list[dict[str, Any]]:
        return [
            {
                "link": number,
                "end1": link["end1"],
                "end2": link["end2"],
                "atoms": span.atoms,
                "distance": span.distance if span.state in ("holds", "too long") else None,
                "bound": None if span.left_out else span.bound,
                "state": span.state,
                **{name: link[name] for name in ("linker", "score", "fdr")},
                "rows": "; ".join(link["rows"]),
            }
            for number, (link, span) in enumerate(zip(self._links, model.spans, strict=True), 1)
        ]

    def _distance_columns(self) -> dict[str, Sequence[Any]]:
        rows = [{"model": one.name} | row for one in self._models for row in self._link_rows(one)]
        return {name: [row[name] for row in rows] for name in rows[0]}

    def _facts(self) -> _report.Facts:
        best = self._models[0]
        links = zip(self._link_rows(best), best.spans, strict=True)
        models = zip(self._models, self.ranks, strict=True)
        return {
            "job": "check",
            "solvent": self._solvent,
            "account": self._account,
            "models": [
                {"name": one.name, "rank": rank, "behind": best.lead_over(one)} | one.counts()
                for one, rank in models
            ],
            "best": best.outline,
            "links": [row | {"ends": span.ends} for row, span in links],
        }
