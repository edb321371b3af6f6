"""What all results have in common: a table, a summary in words, and a folder of files."""

import os
import re
from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Any

from .. import _core, _report
from . import chimerax, output
from .assessment import Assessment, assessment_of
from .errors import WrongIndexError
from .host import host
from .maps import Map
from .structures import Structure
from .symmetry import Symmetry
from .validation import Validation
from .values import Floats, PathLike, frozen

if TYPE_CHECKING:
    import pandas


class Result(ABC):
    _files: list[Path]  # The inputs, which no result file may replace.
    _repeat: str  # The call or the command.
    _warnings: list[str]
    _moved: Mapping[Path, Path] = {}  # Inputs that gave up their names to a result.

    def to_dataframe(self) -> "pandas.DataFrame":
        """The main table. It needs pandas."""
        import pandas

        columns = self._columns()
        return pandas.DataFrame(columns).set_index(next(iter(columns)))

    def __repr__(self) -> str:
        return f"<sixdock.{type(self).__name__}: {self._summary()}>"

    def _repr_html_(self) -> str:
        """What a notebook shows. One that is not trusted shows only the summary."""
        facts = self._report_facts()
        record = facts and _report.record.text(facts, self._repeat, self._warnings)
        return _report.in_notebook(f"{type(self).__name__}: {self._summary()}", record or "")

    def _report_facts(self) -> _report.Facts:
        """Empty if it has no report."""
        return {}

    @abstractmethod
    def _summary(self) -> str: ...

    @abstractmethod
    def _columns(self) -> dict[str, Sequence[Any]]:
        """The first is the index."""

    @contextmanager
    def _writing(self, directory: PathLike, job: str, outdated: str) -> Iterator[_core.ResultFiles]:
        outdated = f"{outdated}|{_report.OUTDATED}"
        inputs = [self._moved.get(path, path) for path in self._files]
        with output.writing(Path(directory), job, outdated=outdated, inputs=inputs) as files:
            yield files
            host().add_records(files)
            moved = self._moved_by(files)
        self._moved = moved

    def _moved_by(self, files: _core.ResultFiles) -> dict[Path, Path]:
        """What `_moved` will be once these files are in place."""
        places = {path: files.place_of(self._moved.get(path, path)) for path in self._files}
        return {path: place for path, place in places.items() if place != path}

    def _add_view(
        self,
        files: _core.ResultFiles,
        view: chimerax.MapView,
        models: list[Path],
        shown: int | None,
    ) -> None:
        if view.file:
            view = view._replace(file=self._moved_by(files).get(view.file, view.file))
        with output.new_file(files, chimerax.NAME):
            chimerax.write(files.stage, view.lines(files.stage.parent), models, shown)

    def _add_report(self, files: _core.ResultFiles, facts: _report.Facts, with_page: bool) -> None:
        with output.new_file(files, _report.record.NAME):
            _report.record.write(files.stage, facts, self._repeat, self._warnings)
        if with_page:
            files.add_text(_report.PAGE, _report.page(files.stage))


_MATRIX = [f"a{row}{column}" for row in "123" for column in "123"]


class Poses(Result):
    """Pose i puts an atom a at `rotations[i] @ (a - c) + positions[i]`, where c is the mean of the
    model's coordinates."""

    _solutions: list[_core.Solution]

    @property
    def cc(self) -> Floats:
        """The local cross-correlation of each pose, from -1 to 1."""
        return frozen([one.cc for one in self._solutions])

    @property
    def rel_z(self) -> Floats:
        """Its Fisher transform in standard errors, which allows for the model's size."""
        return frozen([one.rel_z for one in self._solutions])

    @property
    def positions(self) -> Floats:
        """(n, 3): x, y and z of the model's centre, in angstroms."""
        return frozen([one.position for one in self._solutions]).reshape(-1, 3)

    @property
    def rotations(self) -> Floats:
        """(n, 3, 3): matrices that turn the model about its centre."""
        return frozen([one.rotation for one in self._solutions]).reshape(-1, 3, 3)

    def structure(self, index: int = 0) -> Structure:
        """The model in one of the poses."""
        if not -len(self) <= index < len(self):
            raise WrongIndexError(f"index is {index}, but there are {len(self)} poses, from 0")
        return self._model_of(index)._at(self._solutions[index])

    def __len__(self) -> int:
        return len(self._solutions)

    @abstractmethod
    def _model_of(self, index: int) -> Structure: ...

    def _pose_columns(self) -> dict[str, Sequence[Any]]:
        columns = [self.cc, self.rel_z, *self.positions.T, *self.rotations.reshape(-1, 9).T]
        names = ["cc", "rel_z", "x", "y", "z", *_MATRIX]
        return {name: column.tolist() for name, column in zip(names, columns, strict=True)}


class PosesInMap(Poses):
    """Those of a call that may have learnt something of the map too."""

    def __init__(
        self, assessment: _core.Assessment, prepared: _core.PreparedMap | None, density: Map
    ) -> None:
        """`prepared` is the map in which the results lie, if they were refined."""
        self._assessment = assessment_of(assessment)
        self._calibration = prepared.calibration if prepared else None
        self._corrected: _core.Map | None = None
        self._symmetry = Symmetry.of(prepared) if prepared else None
        self._facts: _report.Facts = {"assessment": asdict(self._assessment)}
        if prepared and (corrected := density._calibrated(prepared.calibration)) is not density:
            density, self._corrected = corrected, corrected._density
        if self._symmetry and self._symmetry.group != "C1":
            self._facts["symmetry"] = self._symmetry.group
            if self._corrected:
                host().tell(False, f"The corrected map has {self._symmetry}")
        self._facts["map"] = density._coarse
        self._view = density._view

    @property
    def assessment(self) -> Assessment:
        """The conclusion, as the log and the report give it."""
        return self._assessment

    @property
    def llg(self) -> "Floats | None":
        """Each pose's log-likelihood gain, in nats. None after `fit`."""
        return frozen([one.llg for one in self._solutions]) if self._calibration else None

    @property
    def flipped(self) -> bool:
        """Whether the results lie in the map mirrored in z, within its own box."""
        return bool(self._calibration and self._calibration.flipped)

    @property
    def symmetry(self) -> Symmetry | None:
        """The map's, as it was found. None after `fit`."""
        return self._symmetry

    @property
    def map_voxel_size(self) -> float | None:
        """That of the map in which the poses lie, as given or as refined. None after `fit`."""
        return self._calibration.voxel_size if self._calibration else None

    def _report_facts(self) -> _report.Facts:
        return self._facts

    def _shown_map(self, files: _core.ResultFiles) -> chimerax.MapView:
        """A map whose hand, contrast or voxel size was corrected is added to the files."""
        if not self._corrected:
            return self._view
        name = "flipped.mrc" if self.flipped else "corrected.mrc"
        _core.write_map(files.stage / name, self._corrected, _core.MapFormat.mrc, host().log)
        return chimerax.MapView(files.stage.parent / name)


class ValidatedPoses(PosesInMap):
    _found: _core.FitResult | _core.Assembly

    @property
    def validation(self) -> Validation | None:
        """How well the subunits, or the best pose and its copies, fit. None if none was refined."""
        return Validation(found) if (found := self._found.validation) else None


def outdate_corrected_map(files: _core.ResultFiles, directory: PathLike, job: str) -> None:
    """That of an earlier run of this job. One of another job goes with that job's results."""
    for path in _core.files_written_by(Path(directory), job):
        if path.name in ("flipped.mrc", "corrected.mrc"):
            output.outdate(files, re.escape(path.name))


def delimiter_bytes(delimiter: str) -> bytes:
    if delimiter:
        _core.require_delimiter(os.fsencode(delimiter))
    return os.fsencode(delimiter)
