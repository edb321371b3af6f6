"""What a screen has found."""

import os
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path
from typing import Any

from .. import _core, _report
from . import chimerax
from .assessment import assessment_of
from .host import Host, Silent, host, hosted_by
from .inputs import Member, Snapshot
from .layout import is_mmcif, to_write
from .maps import Map
from .results import PosesInMap, delimiter_bytes, outdate_corrected_map
from .structures import Structure, StructureLike, files_of
from .values import Floats, PathLike, counted, frozen, is_path, whole

FIT_FILES = r"fit_\d+\.(pdb|cif)"


def _renamed(row: _core.ScreenRow, moved: dict[Path, Path]) -> _core.ScreenRow:
    """A candidate that gives up its name to a fit is listed under its new one."""
    path = Path(os.fsdecode(row.model))
    if (place := moved.get(path.absolute())) is None:
        return row
    return row.renamed(os.fsencode(place if path.is_absolute() else os.path.relpath(place)))


class Screening(PosesInMap):
    """The best pose of each model that `screen` fitted, by falling `llg`. Arrays are read-only.

    Poses are as in `Fits`. `to_dataframe()` has a row for each, ranked from 1 as in the files.
    """

    def __init__(
        self,
        found: _core.ScreenResult,
        sources: Sequence[StructureLike],
        part: dict[str, Any],
        density: Map,
        resolution: float,
        files: list[Path],
        facts: _report.Facts,
        repeat: str,
    ) -> None:
        super().__init__(found.assessment, found.take_map(), density)
        self._facts |= facts
        self._part = part
        self._resolution = resolution
        self._repeat = repeat
        self._rows = found.rows  # By rank, and then those that were left out.
        self._sources = [self._lasting(sources[row.index]) for row, _ in self._fitted()]
        self._solutions = [fit.best for _, fit in self._fitted()]
        self._files = list(dict.fromkeys([*(p for one in sources for p in files_of(one)), *files]))
        self._verdict, self._answer = found.verdict, found.answer

    @property
    def verdict(self) -> str:
        """One of "this one", "one of these few" and "nothing matches"."""
        return self._verdict

    @property
    def answer(self) -> list[str]:
        """The models that the verdict names. If there are several, they share a fold."""
        return [os.fsdecode(self._rows[i].model) for i in self._answer]

    @property
    def matches(self) -> list[str]:
        """All that match some part of the map, which includes weaker ones of the same fold."""
        return [os.fsdecode(row.model) for row in self._rows if row.is_match]

    @property
    def e_values(self) -> Floats:
        """How many wrong models are expected to stand out as much. NaN in a library of up to 20."""
        values = (row.e_value for row, _ in self._fitted())
        return frozen([float("nan") if one is None else one for one in values])

    @property
    def stages(self) -> list[str]:
        """How far each model went: "fit", or "glance" if it had only the quick search."""
        return ["glance" if fit.is_coarse else "fit" for _, fit in self._fitted()]

    @property
    def names(self) -> list[str]:
        """The models' paths or names."""
        return [os.fsdecode(row.model) for row, _ in self._fitted()]

    @property
    def gaps(self) -> Floats:
        """Each pose's lead in nats over the best different pose of the same model.

        It is 0 after only a glance.
        """
        return frozen([fit.confidence.gap for _, fit in self._fitted()])

    @property
    def probabilities(self) -> Floats:
        """For each model: that it or its fold is there, in this pose. 0 after only a glance."""
        return frozen([fit.confidence.probability for _, fit in self._fitted()])

    @property
    def sure(self) -> list[bool]:
        """The verdict on each pose. It says nothing of the ranking."""
        return [fit.confidence.is_sure for _, fit in self._fitted()]

    @property
    def failures(self) -> list[tuple[str, str]]:
        """The name of each model that was left out, and why."""
        return [(os.fsdecode(row.model), row.error) for row in self._rows if not row.fit]

    def write(
        self,
        directory: PathLike,
        *,
        num: int = 10,
        delimiter: str = ",",
        report: bool = True,
        format: str = "pdb",
        plddt_to_b: bool = False,
    ) -> None:
        """Writes the files of `sixdock screen`, with the best `num` models in their poses.

        See `Fits.write` for the last two keywords.
        """
        with self._writing(directory, "screen", FIT_FILES) as files:
            views = self._add_fits(files, whole(num, "num", 0), is_mmcif(format), plddt_to_b)
            moved = self._moved_by(files)
            found = _core.screen_result(
                [_renamed(row, moved) for row in self._rows],
                self._calibration or _core.Calibration(),
            )
            outdate_corrected_map(files, directory, "screen")
            _core.add_screen(files, found, delimiter_bytes(delimiter))
            self._add_view(files, self._shown_map(files), chimerax.fits_in(files.stage), shown=1)
            self._add_report(files, self._facts_of(found, views), report)

    def _facts_of(self, found: _core.ScreenResult, views: list[Any]) -> _report.Facts:
        facts = _report.screen_facts(found, self._facts["map"], self._resolution, views)
        return self._facts | facts | {"assessment": asdict(assessment_of(found.assessment))}

    def _report_facts(self) -> _report.Facts:
        views = []
        with suppress(_core.Error):  # A model's file has changed, so the view ends before it.
            for i, best in enumerate(self._solutions[: _report.MOST_SCREENED]):
                views.append(_report.posed_outline(self._model_of(i)._atoms, best))
        found = _core.screen_result(self._rows, self._calibration or _core.Calibration())
        return self._facts_of(found, views)

    def _fitted(self) -> list[tuple[_core.ScreenRow, _core.Screened]]:
        return [(row, fit) for row in self._rows if (fit := row.fit)]

    def _lasting(self, source: StructureLike) -> Path | Member | Structure:
        """A whole path or our own structure: those hold in another folder, and in a pickle."""
        if isinstance(source, Member):
            return source.absolute()
        return files_of(source)[0] if is_path(source) else self._read(source, whole_of_it=True)

    def _add_fits(
        self, files: _core.ResultFiles, count: int, as_mmcif: bool, plddt_to_b: bool
    ) -> list[Any]:
        """Returns the outlines of the first, for the report."""
        views: list[Any] = []
        for i, (_, fit) in enumerate(self._fitted()[:count]):
            try:
                model = self._model_of(i)._atoms
            except _core.Error as error:
                host().tell(True, f"fit {i + 1} is not written: {error}")
                continue
            if misfits := fit.misfits:
                host().tell(
                    True, f"residues {misfits} of fit {i + 1} do not fit, or found no place"
                )
            _core.add_fit(files, f"fit_{i + 1}", to_write(model, plddt_to_b), fit.best, as_mmcif)
            # The report takes them by rank, so none may follow one that is missing.
            if len(views) == i < _report.MOST_SCREENED:
                views.append(_report.posed_outline(model, fit.best))
        return views

    def _read(self, source: StructureLike, whole_of_it: bool = False) -> Structure:
        part: dict[str, Any] = self._part | (
            {"chains": None, "residues": None, "min_plddt": 0} if whole_of_it else {}
        )
        with hosted_by(Silent(Host())):
            return Structure(source, **part)

    def _model_of(self, index: int) -> Structure:
        source, row = self._sources[index], self._rows[index % len(self)]
        pieces = row.fit.pieces if row.fit else []
        if isinstance(source, Structure):
            return self._read(source)._reshaped(pieces)
        # A pose is right only for the atoms that were fitted.
        path = source if isinstance(source, Member) else self._moved.get(source, source)
        now = Snapshot(path) if files_of(path)[0].is_file() else None
        if now is None or now.sha256 != row.key:
            raise _core.Error(f"{os.fspath(path)} has changed or gone since it was fitted")
        return self._read(now)._reshaped(pieces)

    def _summary(self) -> str:
        text = f"{counted(len(self), 'model')} fitted and {len(self.failures):,} left out"
        text += f"; best {self.names[0]}, with a gain of {self._solutions[0].llg:.0f} nats"
        return f"{text}; verdict: {self.verdict}"

    def _columns(self) -> dict[str, Sequence[Any]]:
        return {
            "rank": range(1, len(self) + 1),
            "model": self.names,
            "gap": self.gaps.tolist(),
            **self._pose_columns(),
            "llg": [one.llg for one in self._solutions],
            "e_value": self.e_values.tolist(),
            "match": [row.is_match for row, _ in self._fitted()],
            "stage": self.stages,
        }
