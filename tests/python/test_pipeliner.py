"""The jobs for CCP-EM's pipeliner, found and run by the pipeliner itself. See .ci/full."""

import shutil
from pathlib import Path

import gemmi
import pytest

import prepare
import sixdock
from models import rms_distance

job_factory = pytest.importorskip("pipeliner.job_factory", reason="see .ci/full pipeliner")
manage_project = pytest.importorskip("pipeliner.api.manage_project")

FIT, ASSEMBLE = "sixdock.atomic_model_fit", "sixdock.atomic_model_fit.assemble"


@pytest.fixture(scope="module")
def inputs(tmp_path_factory):
    prepare.prepare(folder := tmp_path_factory.mktemp("inputs"))
    return folder


@pytest.fixture
def project(inputs, tmp_path, monkeypatch):
    shutil.copytree(inputs, tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
    return manage_project.PipelinerProject(make_new_project=True)


def job_of(kind, **options):
    return job_factory.job_from_dict({"_rlnJobTypeLabel": kind, "input_map": "toxin.mrc"} | options)


def finished(project, job):
    """The job's folder, its status, and the names of its output nodes."""
    folder = project.run_job(job, run_in_foreground=True).output_dir
    with manage_project.ProjectGraph() as graph:
        process = graph.find_process(folder)
        return Path(folder), process.status, {Path(one.name).name for one in process.output_nodes}


def displays_of(project, folder):
    """What Doppio's results tab shows."""
    return project.get_job(f"{folder}/").save_results_display_files()


def misplacement(chain, among):
    """The RMSD from the nearest of these chains of the crystal."""
    placed = [atom.pos.tolist() for residue in chain for atom in residue]
    truths = ([prepare.position(atom) for atom in prepare.read_atoms(one)] for one in among)
    return min(rms_distance(placed, true) for true in truths if len(true) == len(placed))


def chains_of(path):
    return list(gemmi.read_structure(str(path))[0])


@pytest.mark.parametrize("kind", [FIT, ASSEMBLE])
def test_the_pipeliner_finds_the_job_and_its_program(kind):
    (job,) = (one for one in job_factory.get_job_types("sixdock") if kind == one.PROCESS_NAME)
    assert job.jobinfo.is_available
    assert job.get_category_label() == "Atomic Model Fit"
    assert job.jobinfo.programs[0].get_version() == sixdock.__version__


def test_a_fit_gives_every_copy_as_a_node_and_shows_its_verdict(project):
    job = job_of(FIT, resolution=8, input_model="subunit_b.pdb", rigid=True)
    folder, status, made = finished(project, job)
    assert status == "Succeeded"
    assert made >= {f"fit_{rank}.cif" for rank in range(1, 6)}
    assert "fit_6.cif" not in made
    assert misplacement(chains_of(folder / "fit_1.cif")[0], "DEFGH") < 1.5
    verdict, report = displays_of(project, folder)
    assert verdict.title == "The model fits in 5 places"
    assert not verdict.flag
    assert Path(report.html_file).is_file()


def test_a_corrected_map_becomes_a_node(project):
    sixdock.Map("toxin.mrc").flipped().write("mirrored.mrc")
    job = job_of(FIT, input_map="mirrored.mrc", input_model="pentamer.pdb", other_args="-n 1")
    folder, status, made = finished(project, job)
    assert status == "Succeeded"
    assert made >= {"fit_1.cif", "flipped.mrc"}
    assert not (folder / "fit_2.cif").exists()


def test_a_doubt_is_flagged(project):
    sixdock.Map("toxin.mrc").blurred(8, 40).write("blurred.mrc")
    job = job_of(FIT, input_map="blurred.mrc", resolution=40, input_model="subunit_b.pdb")
    folder, status, _ = finished(project, job)
    assert status == "Succeeded"
    assert "in doubt" in displays_of(project, folder)[0].flag


def test_an_assembly_places_all_the_copies(project):
    models = "subunit_b.pdb:::subunit_a.pdb"
    job = job_of(ASSEMBLE, resolution=8, input_models=models, copies="5, 1")
    folder, status, made = finished(project, job)
    assert (status, "assembly.cif" in made) == ("Succeeded", True)
    chains = chains_of(folder / "assembly.cif")
    assert len(chains) == 7
    assert max(misplacement(chain, "DEFGHAC") for chain in chains) < 1.5


@pytest.mark.parametrize(
    ("options", "fault"),
    [({"copies": "5 1"}, "as many numbers"), ({"half_map1": "toxin.mrc"}, "both half maps")],
)
def test_mistakes_are_found_before_the_run(project, options, fault):
    job = job_of(ASSEMBLE, resolution=8, input_models="subunit_b.pdb", **options)
    assert any(fault in one.message for one in job.validate_joboptions())


def test_a_bad_input_fails_the_job_with_its_cause(project):
    Path("empty.pdb").write_text("END\n")
    folder, status, _ = finished(project, job_of(FIT, resolution=8, input_model="empty.pdb"))
    assert status == "Failed"
    assert "empty.pdb" in (folder / "run.err").read_text()
