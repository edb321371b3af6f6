"""The jobs run here under bash, with stand-ins for the schedulers. .ci/full has a real Slurm."""

import json
import os
import re
import shutil
import sys
import tarfile
from pathlib import Path

import pytest

from commands import DISVIS, fail, results, run, succeed

pytestmark = pytest.mark.usefixtures("folder")
ODD = ["a b", "", "it's", '"$(touch x)"', "`touch x`; *", "1\n#OAR -q 2", "\\n", "Å", "caf\udce9"]
SITE = [
    "--gpus",
    "2",
    "--gpu-model",
    "v100",
    "--account",
    "lab",
    "--partition",
    "gpu",
    "--time",
    "24:00:00",
]


def job(*words):
    return succeed("sixdock", "job", *words).stdout


def stand_in(name, script):
    """Returns the environment that has it on PATH."""
    Path("bin").mkdir(exist_ok=True)
    Path("bin", name).write_text(f"#!/bin/bash\n{script}\n")
    Path("bin", name).chmod(0o755)
    return {"PATH": f"{Path('bin').resolve()}:{os.environ['PATH']}", "PBS_O_WORKDIR": "."}


def recorder(name):
    return stand_in(name, r"""printf '%s\0' "$@" >recorded; mkdir -p out""")


def recorded():
    return os.fsdecode(Path("recorded").read_bytes()).split("\0")[:-1]


@pytest.mark.parametrize("scheduler", ["slurm", "pbs", "oar", "htcondor", "dirac", "jdl"])
def test_arguments_arrive_as_they_were_given(scheduler):
    job(
        scheduler,
        "-o",
        "j.sh" if scheduler in ("slurm", "pbs", "oar") else "j.job",
        "--",
        "record",
        *ODD,
    )
    succeed("./j.sh", env=recorder("record"))
    assert recorded()[: len(ODD)] == ODD
    assert not Path("x").exists()
    assert "\n#OAR -q 2" not in Path("j.sh").read_text()


@pytest.mark.parametrize(
    ("scheduler", "lines"),
    [
        (
            "slurm",
            ["--gpus-per-node=v100:2", "--account=lab", "--partition=gpu", "--time=24:00:00"],
        ),
        ("pbs", ["-l nodes=1:ppn=1:gpus=2:v100", "-A lab", "-q gpu", "-l walltime=24:00:00"]),
        ("oar", ["-l host=1/gpu=2,walltime=24:00:00", "--project lab", "-q gpu", "--signal 10"]),
    ],
)
def test_directives(scheduler, lines):
    text = job(scheduler, *SITE, "--conda", "my env", "--module", "cuda/11", "--", *DISVIS, "-g")
    head = text.partition("\nset -e\n")[0].splitlines()
    assert set(lines) <= {line.partition(" ")[2] for line in head}
    assert text.index("module load cuda/11") < text.index("conda activate 'my env'")
    assert "cpus-per-task" not in text  # Some sites refuse a job that asks.


def test_an_image_runs_under_apptainer():
    job("slurm", "--gpus", "1", "--image", "a b.sif", "-o", "j.sh", "--", *DISVIS)
    succeed("./j.sh", env=recorder("apptainer"))
    assert recorded() == ["exec", "--nv", "a b.sif", *DISVIS]


def test_oar_starts_a_rank_for_each_gpu():
    job("oar", "--gpus", "2", "--nodes", "3", "-o", "j.sh", "--", "record", "--mpi")
    succeed("./j.sh", env=recorder("mpirun") | {"OAR_NODEFILE": "nodes"})
    words = " ".join(recorded())
    for part in ("-machinefile nodes", "rsh_agent oarsh", "-n 6 --map-by ppr:2:node", "-x PATH"):
        assert part in words
    assert words.endswith("record --mpi")


def test_an_array_and_its_merge():
    succeed(*DISVIS, "-d", "plain")
    job("slurm", "--shards", "2", "-o", "j.sh", "--", *DISVIS, "--directory=-my $results")
    sbatch = """
    case $2 in
      --array=0-1) for i in 0 1; do SLURM_ARRAY_TASK_ID=$i bash "${@: -2}" >&2; done
        echo '7;site' ;;
      --dependency=afterok:7) bash "${@: -2}" >&2; echo 8 ;;
    esac"""
    assert "7 and its merge 8" in succeed("./j.sh", env=stand_in("sbatch", sbatch)).stdout
    shutil.rmtree("-my $results/shards-of-2")
    assert results("-my $results") == results("plain")


def test_a_grid_job_takes_its_inputs_along():
    succeed(*DISVIS, "-d", "plain")
    Path("in").mkdir()
    Path("links.txt").rename('in/my "links".txt')
    words = [word.replace("links.txt", 'in/my "links".txt') for word in DISVIS]
    job("jdl", *SITE, "--name", "dock", "--", *words)
    lines = Path("dock.jdl").read_text().splitlines()
    assert {"  GPUNumber = 2;", '  GPUModel = "v100";', '  executable = "dock.sh";'} <= set(lines)
    sandbox = r'{"dock.sh", "receptor.pdb", "ligand.pdb", "in/my \"links\".txt"}'
    assert f"  inputSandbox = {sandbox};" in lines
    for name in ("dock.sh", "receptor.pdb", "ligand.pdb"):
        shutil.copy(name, "in")
    succeed("./dock.sh", cwd="in")
    with tarfile.open("in/results.tgz") as archive:
        packed = archive.extractfile("out/violations.out").read()
    assert packed == results("plain")["violations.out"]


GRID = ["--cores", "4", "--gpus", "1", "--time", "2:00:30"]
FIT = ["sixdock", "fit", "map.mrc", "8", "model.pdb", "-g"]


def test_dirac_reads_its_job():
    light = pytest.importorskip("DIRACCommon.Core.Utilities.ClassAd.ClassAdLight")
    from DIRACCommon.Core.Utilities.JDL import loadJDLAsCFG

    job("dirac", *GRID, "--image", "LFN:/vo/images/sixdock.tar", "--", *FIT)
    text = Path("sixdock.jdl").read_text()
    assert loadJDLAsCFG(text)["OK"]
    read = light.ClassAd(text)
    assert read.getAttributeString("Executable") == "sixdock.sh"
    assert [read.getAttributeInt(key) for key in ("NumberOfProcessors", "CPUTime")] == [4, 7230]
    assert read.getListFromExpression("Tags") == ["GPU"]
    sandbox = ["sixdock.sh", "map.mrc", "model.pdb", "LFN:/vo/images/sixdock.tar"]
    assert read.getListFromExpression("InputSandbox") == sandbox
    assert "results.tgz" in read.getListFromExpression("OutputSandbox")
    assert "SIXDOCK_IMAGE=sixdock.tar\n" in Path("sixdock.sh").read_text()


def test_htcondor_reads_its_job(monkeypatch):
    monkeypatch.setenv("CONDOR_CONFIG", "ONLY_ENV")
    htcondor = pytest.importorskip("htcondor2")
    job("htcondor", *GRID, "--image", "/cvmfs/site/sixdock.sif", "--", *FIT)
    read = htcondor.Submit(Path("sixdock.sub").read_text())
    expected = {
        "executable": "sixdock.sh",
        "transfer_input_files": "map.mrc, model.pdb",
        "container_image": "/cvmfs/site/sixdock.sif",
        "transfer_container": "false",
        "request_cpus": "4",
        "request_gpus": "1",
        "allowed_execute_duration": "7230",
    }
    assert {key: read.expand(key) for key in expected} == expected


@pytest.mark.parametrize("scheduler", ["slurm", "pbs", "oar", "htcondor", "dirac", "jdl"])
def test_a_job_keeps_to_its_cores(scheduler):
    name = "j.sh" if scheduler in ("slurm", "pbs", "oar") else "j.job"
    job(scheduler, "--cores", "1", "-o", name, "--", *DISVIS)
    assert ", 1 thread\n" in succeed("./j.sh", env={"PBS_O_WORKDIR": "."}).stdout


@pytest.mark.parametrize("name", ["PBS_NUM_PPN", "DIRAC_JOB_PROCESSORS", "OMP_NUM_THREADS"])
def test_the_schedulers_count_is_heeded_unless_threads_are_given(name):
    assert ", 1 thread\n" in succeed(*DISVIS, env={name: "1"}).stdout
    assert ", 3 threads\n" in succeed(*DISVIS, "-p", "3", env={name: "1"}).stdout


@pytest.mark.parametrize("own", [["-d", "x"], ["-dx"], ["--dir", "x"], ["--directory=x"]])
def test_a_grid_job_has_its_own_folder_for_results(own):
    job("dirac", "--", "record", *own, "--dock")
    succeed("./sixdock.sh", env=recorder("record"))
    assert recorded() == ["--dock", "-d", "out"]


def run_on_grid(*words):
    """In a folder that holds only the sandbox. Returns the folder of results."""
    job("jdl", "--", *words)
    sandbox = re.search(r"inputSandbox = {(.*)};", Path("sixdock.jdl").read_text())[1]
    Path("node").mkdir()
    for name in json.loads(f"[{sandbox}]"):
        shutil.copy(name, "node")
    succeed("./sixdock.sh", cwd="node")
    return Path("node/out")


def test_a_grid_job_takes_the_subunits_of_an_assembly_along():
    Path("in").mkdir()
    shutil.move("receptor.pdb", "in")
    subunits = ["./in/receptor.pdb:E@2", "ligand.pdb:C"]
    words = ["sixdock", "assemble", "map.mrc", "8", *subunits, "-a", "36"]
    succeed(*words, "-d", "plain")
    assert (run_on_grid(*words) / "assembly.pdb").read_bytes() == results("plain")["assembly.pdb"]


def test_a_grid_job_takes_the_folders_and_lists_of_a_screen_along():
    Path("models/deep").mkdir(parents=True)
    shutil.move("receptor.pdb", "models/deep/#1 a.pdb")
    Path("some.txt").write_text(f"{Path('ligand.pdb').absolute()}\n")
    Path("more").write_text("model.pdb\n")
    Path("models/packed.tar.gz").touch()  # Named in the job's list, it would end the screen.
    words = ["sixdock", "screen", "--list=more", "map.mrc", "8", "models", "some.txt", "-a", "60"]
    out = run_on_grid(*words)
    assert len(list(out.glob("fit_*.pdb"))) == 3

    shutil.copy("model.pdb", "models")
    assert "one name on the grid" in fail("sixdock", "job", "jdl", "--", *words)


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["slurm"], "after --"),
        (["lsf", "--", *DISVIS], "invalid choice"),
        (["slurm", "--", *DISVIS, "-a", "x"], "--angle"),
        (["slurm", "--account", "a\n#SBATCH -p b", "--", *DISVIS], "--account"),
        (["slurm", "--time", "90", "--", *DISVIS], "HOURS:MM:SS"),
        (["slurm", "--gpu-model", "v100", "--", *DISVIS], "needs --gpus"),
        (["slurm", "--nodes", "2", "--", *DISVIS], "needs --mpi"),
        (["pbs", "--shards", "2", "--", *DISVIS], "is for slurm"),
        (["slurm", "--shards", "2", "--", "sixdock", "merge"], "is for disvis, dock"),
        (["dirac", "--image", "links.txt", "--", *DISVIS], "too large for DIRAC's sandbox"),
        (["htcondor", "--image", "$(x).sif", "--", *DISVIS], "plainer name"),
        (["jdl", "--", "cat", "links.txt", "in/links.txt"], "would have one name"),
    ],
)
def test_mistakes(words, cause):
    Path("in").mkdir()
    Path("in/links.txt").touch()
    assert cause in fail("sixdock", "job", *words)
    assert not list(Path().glob("sixdock.*"))


class TestGridScript:
    """With a udocker whose container is this machine. .ci/full has the real one."""

    CONTAINERS = Path(__file__).parents[2] / "containers"
    UDOCKER = r"""
    echo "$*" >>calls
    mkdir -p "$UDOCKER_DIR"
    case $1 in
      inspect) mkdir -p root/usr/lib; echo "$PWD/root" ;;
      images) printf 'REPOSITORY\nsixdock:cpu    .\n' ;;
      run) sed -e "s|/work|$PWD|g" -e '/^export PATH/d' .sixdock-job-*/command.sh | bash; exit 1 ;;
    esac"""

    @pytest.fixture
    def env(self):
        Path("sixdock-cpu.tar").touch()
        no_gpu = {"CUDA_VISIBLE_DEVICES": "", "OCL_ICD_VENDORS": "/nonexistent"}
        return stand_in("udocker", self.UDOCKER) | no_gpu

    def test_both_searches(self, env):
        for name, words, wanted in (
            ("disvis.sh", ["63", "2", *DISVIS[1:4]], "out/violations.out"),
            ("powerfit.sh", ["63", "8"], "out/fit_1.pdb"),
        ):
            assert "Results are in" in succeed(self.CONTAINERS / name, *words, env=env).stdout
            with tarfile.open("results.tgz") as archive:
                assert wanted in archive.getnames()
        assert "run --pull=never --nobanner --hostenv" in Path("calls").read_text()
        assert not list(Path().glob(".sixdock-*"))

    def test_a_failure_is_passed_on_and_cleaned_up(self, env):
        done = run(self.CONTAINERS / "disvis.sh", "ten", "2", env=env)
        assert done.returncode == 2
        assert "--angle" in done.stderr
        assert not [*Path().glob(".sixdock-*"), *Path().glob("results.tgz")]

    def test_a_written_job_with_an_image(self, env):
        recorder("record")
        job("jdl", "--image", "sixdock-cpu.tar", "--name", "disvis", "--", "record", *ODD)
        assert '"sixdock-cpu.tar"' in Path("disvis.jdl").read_text()
        run("./disvis.sh", env=env)
        assert recorded()[: len(ODD)] == ODD

    @pytest.mark.parametrize(
        ("gpu", "visible", "flag", "is_refused"),
        [
            ("yes", "", "-q", True),
            ("", "99", "-g", True),
            ("", "98,99", "--gpu", True),
            ("", "GPU-0badc0de", "-g", True),
            ("", "99", "-q", False),
            ("auto", "99", "-g", False),
            ("no", "99", "-g", False),
            *(("", none, "-g", False) for none in ("", "-1", "NoDevFiles", "10000")),
        ],
    )
    def test_only_a_job_that_asked_for_a_gpu_fails_without(
        self, env, gpu, visible, flag, is_refused
    ):
        recorder("record")
        env |= {"SIXDOCK_GPU": gpu, "CUDA_VISIBLE_DEVICES": visible}
        done = run(self.CONTAINERS / "grid-job.sh", "record", flag, env=env)
        assert Path("recorded").exists() != is_refused
        assert ("asked for a GPU, and cannot use one" in done.stderr) == is_refused
        assert ("its command has no -g" in done.stderr) == ((gpu, flag) == ("yes", "-q"))
        if is_refused:
            assert done.returncode == 1
            assert "the cuda back end is not available" in done.stderr
            assert "the opencl back end is not available" in done.stderr
            assert not [*Path().glob(".sixdock-*"), *Path().glob("results.tgz")]

    def test_a_job_for_the_cpu_looks_for_no_gpu(self, env):
        done = succeed(self.CONTAINERS / "powerfit.sh", "63", "8", env=env | {"SIXDOCK_GPU": "no"})
        assert " on cpu" in done.stdout
        assert "GPU" not in done.stderr

    def test_a_mistaken_gpu_setting(self, env):
        done = run(self.CONTAINERS / "powerfit.sh", "63", "8", env=env | {"SIXDOCK_GPU": "1"})
        assert done.returncode == 2
        assert "SIXDOCK_GPU must be yes, no or auto" in done.stderr

    def test_a_written_job_insists_on_its_gpus(self, env):
        job("jdl", "--gpus", "1", "--image", "sixdock-cpu.tar", "--", *DISVIS, "-g")
        assert "asked for a GPU" in run("./sixdock.sh", env=env).stderr
        assert " on cpu" in succeed("./sixdock.sh", env=env | {"SIXDOCK_GPU": "auto"}).stdout

    @pytest.mark.skipif(sys.platform != "linux", reason="needs glibc's loader")
    def test_the_driver_is_copied_with_its_compilers_and_each_file_once(self, env):
        succeed(Path(__file__).parents[1] / "sites/made-up-driver", "a driver")
        env |= {"SIXDOCK_GPU": "yes", "LD_LIBRARY_PATH": str(Path("a driver").resolve())}
        run(self.CONTAINERS / "grid-job.sh", "true", env=env)
        lib = Path("root/usr/lib").resolve()
        for name in ("libcuda.so.1", "libnvidia-opencl.so.1", "libnvidia-nvvm.so.4"):
            assert (lib / name).resolve(strict=True) == lib / f"{name[:-2]}.470.1"
        assert not list(lib.glob("libOpenCL*"))

    @pytest.mark.parametrize(("folder_name", "is_kept"), [("a b/c", True), ("a:b", False)])
    def test_the_drivers_cache_is_mounted_if_it_can_be(self, env, folder_name, is_kept):
        env |= {"SIXDOCK_GPU": "yes", "CUDA_CACHE_PATH": folder_name}
        done = run(self.CONTAINERS / "grid-job.sh", "true", env=env)
        calls = Path("calls").read_text()
        assert "\nrun " in calls
        assert (f"--volume={Path(folder_name).resolve()}:/cuda-cache" in calls) == is_kept
        assert ("cannot keep the driver's cache" in done.stderr) != is_kept

    @pytest.mark.parametrize("place", ["sandbox", "tarball", "cvmfs"])
    def test_where_udocker_is_found(self, env, place):
        words = [self.CONTAINERS / "grid-job.sh", "false"]
        env["PATH"] = "/usr/bin:/bin"
        if shutil.which("udocker", path=env["PATH"]):
            pytest.skip("this machine has a udocker of its own")
        assert "udocker is not on PATH" in run(*words, env=env).stderr
        if place == "sandbox":
            shutil.copy("bin/udocker", "udocker")
        elif place == "tarball":
            with tarfile.open("udocker-1.3.17.tar.gz", "w:gz") as archive:
                archive.add("bin/udocker", "udocker-1.3.17/udocker/udocker")
        else:
            Path("sixdock-cpu.tar").rename("bin/sixdock-cpu.tar")
            env["SIXDOCK_CVMFS"] = str(Path("bin").resolve())
        assert run(*words, env=env).returncode == 1
        assert "\nrun " in Path("calls").read_text()
