"""`sixdock fit` and `sixdock assemble` as jobs of CCP-EM's pipeliner, and so of Doppio.

The pipeliner finds them by the entry points in pyproject.toml. Nothing else imports this.
"""

import re
import shutil
import sysconfig
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from pipeliner import job_options, nodes
from pipeliner.display_tools import create_results_display_object
from pipeliner.pipeliner_job import ExternalProgram, PipelinerCommand, PipelinerJob

from . import __version__, _report

# Doppio is often started without its environment's commands on the PATH.
_COMMAND = shutil.which("sixdock", path=sysconfig.get_path("scripts")) or "sixdock"
_MAPS = job_options.FileDescription("Map", [".mrc", ".map", ".ccp4", ".gz"])
_MODELS = job_options.FileDescription("Model", [".pdb", ".ent", ".cif", ".mmcif", ".gz"])


def _map_option(label: str, help_text: str, **more: object) -> Any:
    return job_options.InputNodeJobOption(
        label=label, node_type=nodes.NODE_DENSITYMAP, pattern=_MAPS, help_text=help_text, **more
    )


def _links_option(between: str) -> Any:
    return job_options.InputNodeJobOption(
        label="Cross-links",
        node_type=nodes.NODE_RESTRAINTS,
        help_text=f"Links between {between}: a search engine's table, or a list as for DisVis.",
    )


class _Job(PipelinerJob):
    """What the two share: the map, the call, and the report."""

    def __init__(self, name: str, purpose: str, needs_resolution: bool) -> None:
        super().__init__()
        info = self.jobinfo
        info.display_name, info.short_desc, info.long_desc = name, name, purpose
        info.version, info.job_author = __version__, "sixdock"
        info.programs = [
            ExternalProgram(
                _COMMAND,
                name="sixdock",
                vers_com=[_COMMAND, "--version"],
                vers_regex=re.compile(r"(?P<v>\d+\.\d+\.\S+)"),
            )
        ]
        self.joboptions["input_map"] = _map_option("Map", "The map to search.", is_required=True)
        self.joboptions["resolution"] = job_options.FloatJobOption(
            label="Resolution (Å)",
            hard_min=0.5,
            is_required=needs_resolution,
            help_text="The map's resolution. It is only a hint.",
        )

    def _add_last_options(self) -> None:
        for number in (1, 2):
            self.joboptions[f"half_map{number}"] = _map_option(
                f"Half map {number}", "Optional: the two half maps show the map's noise."
            )
        self.get_runtab_options(threads=True, addtl_args=True)

    def _given(self, name: str) -> bool:
        return self.joboptions[name].value not in (None, "", [])

    def _text(self, name: str) -> str:
        return str(self.joboptions[name].get_string())

    def _faults(self) -> Iterator[tuple[str, str]]:
        """Each is an option, and what is wrong with it."""
        if self._given("half_map1") != self._given("half_map2"):
            yield "half_map2", "Give both half maps, or neither"

    def additional_joboption_validation(self) -> list[Any]:
        return [
            job_options.JobOptionValidationResult("error", [self.joboptions[name]], fault)
            for name, fault in self._faults()
        ]

    def _commands(self, job: str, models: list[str], flags: list[str]) -> list[Any]:
        words = [_COMMAND, job, self._text("input_map")]
        words += [self._text("resolution")] if self._given("resolution") else []
        words += [*models, *flags]
        if self._given("half_map1"):
            words += ["--half-maps", self._text("half_map1"), self._text("half_map2")]
        if self._given("restraints"):
            words += ["--restraints", self._text("restraints")]
        words += ["-d", self.output_dir, "-p", str(self.get_nr_threads())]
        return [PipelinerCommand([*words, *self.parse_additional_args()])]

    def create_post_run_output_nodes(self) -> None:
        """If the map's hand or voxel size was wrong, the models lie in a corrected one."""
        for name in ("flipped.mrc", "corrected.mrc"):
            if Path(self.output_dir, name).exists():
                self.add_output_node(name, nodes.NODE_DENSITYMAP, ["sixdock", "corrected"])

    def _record(self) -> _report.Facts:
        return _report.record.read(Path(self.output_dir))

    def create_results_display(self) -> list[Any]:
        verdict = self._record()["assessment"]
        doubts = [one["text"] for one in verdict["doubts"]]
        page = Path(self.output_dir, _report.PAGE)
        shown = [
            create_results_display_object(
                "text",
                title=verdict["headline"],
                display_data="\n".join([*verdict["findings"], *doubts]),
                flag=doubts[0] if doubts else "",
            )
        ]
        if page.exists():
            more = {"html_file": str(page), "associated_data": [str(page)]}
            shown.append(create_results_display_object("html", title="Report", **more))
        return shown


class Fit(_Job):
    PROCESS_NAME = "sixdock.atomic_model_fit"
    OUT_DIR = "SixdockFit"

    def __init__(self) -> None:
        purpose = "Finds every place of a model in a map, and says whether the fit is sure."
        super().__init__("Fit a model into a map", purpose, needs_resolution=False)
        self.joboptions["input_model"] = job_options.InputNodeJobOption(
            label="Model",
            node_type=nodes.NODE_ATOMCOORDS,
            pattern=_MODELS,
            is_required=True,
            help_text="It may be a raw prediction.",
        )
        self.joboptions["rigid"] = job_options.BooleanJobOption(
            label="Keep the model rigid?",
            default_value=False,
            help_text="If not, loose residues are trimmed, domains move, and atoms are refined.",
        )
        self.joboptions["fixed"] = job_options.MultiInputNodeJobOption(
            label="Placed subunits",
            node_type=nodes.NODE_ATOMCOORDS,
            pattern=_MODELS,
            help_text="Their density is subtracted, and no fit may clash with them.",
        )
        self.joboptions["restraints"] = _links_option("the model and the placed subunits")
        self._add_last_options()

    def create_output_nodes(self) -> None:
        self.add_output_node("fit_1.cif", nodes.NODE_ATOMCOORDS, ["sixdock", "fitted"])

    def create_post_run_output_nodes(self) -> None:
        super().create_post_run_output_nodes()
        for rank in range(2, self._record().get("confidence", {}).get("copies", 0) + 1):
            if Path(self.output_dir, name := f"fit_{rank}.cif").exists():
                self.add_output_node(name, nodes.NODE_ATOMCOORDS, ["sixdock", "fitted"])

    def get_commands(self) -> list[Any]:
        flags = ["--format", "cif"]
        flags += ["--rigid"] if self.joboptions["rigid"].get_boolean() else []
        for path in self.joboptions["fixed"].get_list():
            flags += ["--fixed", path]
        return self._commands("fit", [self._text("input_model")], flags)


class Assemble(_Job):
    PROCESS_NAME = "sixdock.atomic_model_fit.assemble"
    OUT_DIR = "SixdockAssemble"

    def __init__(self) -> None:
        purpose = "Places all the subunits of a complex, and says which of them are sure."
        super().__init__("Assemble subunits in a map", purpose, needs_resolution=True)
        self.joboptions["input_models"] = job_options.MultiInputNodeJobOption(
            label="Subunits",
            node_type=nodes.NODE_ATOMCOORDS,
            pattern=_MODELS,
            is_required=True,
            help_text="One model for each kind of subunit.",
        )
        self.joboptions["copies"] = job_options.StringJobOption(
            label="Copies",
            validation_regex=r"^\s*((\d+|auto)([\s,]+(\d+|auto))*)?\s*$",
            regex_error_message='Give a number or "auto" for each subunit, such as "5, 1"',
            help_text='A number or "auto" for each subunit, in order. By default, one of each.',
        )
        self.joboptions["domains"] = job_options.BooleanJobOption(
            label="Let domains move?",
            default_value=False,
            help_text="For predictions: trim loose residues, move domains, and refine all atoms.",
        )
        self.joboptions["restraints"] = _links_option("the subunits")
        self._add_last_options()

    def _copies(self) -> list[str]:
        return str(self.joboptions["copies"].value or "").replace(",", " ").split()

    def _faults(self) -> Iterator[tuple[str, str]]:
        yield from super()._faults()
        if len(self._copies()) not in (0, len(self.joboptions["input_models"].value or ())):
            yield "copies", "Give as many numbers of copies as there are subunits"

    def create_output_nodes(self) -> None:
        self.add_output_node("assembly.cif", nodes.NODE_ATOMCOORDS, ["sixdock", "fitted"])

    def get_commands(self) -> list[Any]:
        paths = self.joboptions["input_models"].get_list()
        copies = self._copies() or ["1"] * len(paths)
        models = [f"{path}@{count}" for path, count in zip(paths, copies, strict=True)]
        flags = ["--format", "cif"]
        flags += ["--domains"] if self.joboptions["domains"].get_boolean() else []
        return self._commands("assemble", models, flags)
