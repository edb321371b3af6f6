"""The text of a job, for each batch system."""

import os
import shlex
import sysconfig
from argparse import Namespace
from pathlib import Path
from typing import NamedTuple


class Job(NamedTuple):
    request: Namespace  # The options of `sixdock job`.
    command: list[str]
    is_mpi: bool
    directory: Path  # Of a search's results.

    @property
    def ranks_per_node(self) -> int:
        return max(int(self.request.gpus), 1) if self.is_mpi else 1


def quoted(word: str) -> str:
    """For bash, in ASCII and on one line: OAR would take a line in an argument for a directive."""
    if word.isascii() and word.isprintable():
        return shlex.quote(word)
    plain = (
        chr(b) if 32 <= b < 127 and b not in b"'\\" else f"\\x{b:02x}" for b in os.fsencode(word)
    )
    return f"$'{''.join(plain)}'"


def slurm(job: Job) -> str:
    want = job.request
    directives = [
        f"--job-name={want.name}",
        f"--time={want.time}",
        f"--nodes={want.nodes}",
        job.is_mpi and f"--ntasks-per-node={job.ranks_per_node}",
        want.cores and f"--cpus-per-task={max(want.cores // job.ranks_per_node, 1)}",
        want.gpus and f"--gpus-per-node={_joined(':', want.gpu_model, str(want.gpus))}",
        want.account and f"--account={want.account}",
        want.partition and f"--partition={want.partition}",
    ]
    if not want.shards:
        return bash_script(
            job, "#SBATCH", directives, "sbatch FILE", [*installation(job), _launch(job)]
        )
    folder = quoted(os.path.join(".", job.directory, f"shards-of-{want.shards}"))  # noqa: PTH118
    shard = f'--shard "$SLURM_ARRAY_TASK_ID/{want.shards}" -d {folder}'
    merge = f"sixdock merge {folder} {quoted(f'--directory={job.directory}')}"
    body = [
        "if [[ ${1:-} != shard && ${1:-} != merge ]]; then",
        f'  array=$(sbatch --parsable --array=0-{want.shards - 1} "$0" shard)',
        '  merge=$(sbatch --parsable --dependency="afterok:${array%%;*}" \\',
        '    --kill-on-invalid-dep=yes --nodes=1 "$0" merge)',
        '  echo "Submitted the array ${array%%;*} and its merge ${merge%%;*}"',
        "  exit",
        "fi",
        *installation(job),
        "if [[ $1 == merge ]]; then",
        f"  exec {_joined(' ', _container(job), merge)}",
        "fi",
        _launch(job, flags=shard),
    ]
    return bash_script(job, "#SBATCH", directives, "bash FILE", body)


def pbs(job: Job) -> str:
    """Torque's dialect."""
    want = job.request
    cores = max(want.cores or 1, job.ranks_per_node)
    gpus = want.gpus and f"gpus={want.gpus}"
    directives = [
        f"-N {want.name}",
        f"-l walltime={want.time}",
        f"-l nodes={want.nodes}:{_joined(':', f'ppn={cores}', gpus, want.gpu_model)}",
        want.account and f"-A {want.account}",
        want.partition and f"-q {want.partition}",
    ]
    launch = _launch(job, mpirun='-machinefile "$PBS_NODEFILE"')
    return bash_script(
        job, "#PBS", directives, "qsub FILE", ['cd "$PBS_O_WORKDIR"', *installation(job), launch]
    )


def oar(job: Job) -> str:
    want = job.request
    # A GPU comes with its share of the node's cores.
    part = f"gpu={want.gpus}" if want.gpus else want.cores and f"core={want.cores}"
    directives = [
        f"-n {want.name}",
        f"-l {_joined('/', f'host={want.nodes}', part)},walltime={want.time}",
        want.gpu_model and f"-p gpu_model LIKE '%{want.gpu_model}%'",
        want.account and f"--project {want.account}",
        want.partition and f"-q {want.partition}",
        "--checkpoint 120",
        "--signal 10",  # SIGUSR1, that many seconds before the end.
    ]
    # Open MPI has renamed the setting, and ignores the name that it does not know.
    mpirun = '-machinefile "$OAR_NODEFILE" --mca orte_rsh_agent oarsh --mca plm_rsh_agent oarsh'
    body = [*installation(job), _launch(job, mpirun=mpirun)]
    return bash_script(job, "#OAR", directives, "oarsub -S ./FILE", body)


def bash_script(
    job: Job, prefix: str, directives: list[object], submit: str, body: list[str]
) -> str:
    # `module` and `conda` come from the login shell's profile.
    shell = "#!/bin/bash -l" if job.request.module or job.request.conda else "#!/bin/bash"
    lines = [shell, *(f"{prefix} {directive}" for directive in directives if directive)]
    if submit:
        lines.append(f"# Send it from the folder in which it is to run: {submit}")
    return "\n".join([*lines, "set -e", *body, ""])


def installation(job: Job) -> list[str]:
    """Unless the job names its software, it uses the installation that wrote it."""
    if job.request.conda or job.request.image:
        return environment(job.request)
    own = f'export PATH={quoted(sysconfig.get_path("scripts"))}:"$PATH"'
    return [*environment(job.request), own]


def environment(want: Namespace) -> list[str]:
    # Not every node keeps a job to its cores, but sixdock heeds this count.
    lines = [f"export NCPUS={want.cores}"] if want.cores else []
    lines += [f"module load {quoted(module)}" for module in want.module]
    if want.conda and "/" in want.conda:  # This needs no conda on the node.
        lines.append(f'export PATH={quoted(str(Path(want.conda, "bin").absolute()))}:"$PATH"')
    elif want.conda:
        lines += ['eval "$(conda shell.bash hook)"', f"conda activate {quoted(want.conda)}"]
    return lines


def _launch(job: Job, mpirun: str = "", flags: str = "") -> str:
    """With exec, the scheduler's signals reach the search."""
    launcher = _container(job)
    if job.is_mpi:
        ranks = (
            f"-n {job.request.nodes * job.ranks_per_node} --map-by ppr:{job.ranks_per_node}:node"
        )
        passed = "-x PATH ${LD_LIBRARY_PATH:+-x LD_LIBRARY_PATH} ${NCPUS:+-x NCPUS}"
        # By its full path, mpirun finds its own helpers on the other nodes.
        launcher = _joined(" ", '"$(command -v mpirun)"', mpirun, ranks, "--bind-to none", passed)
    command = with_folder(job.command, flags) if flags else command_text(job.command)
    return _joined(" ", "exec", launcher, command)


def _container(job: Job) -> str:
    if not job.request.image:
        return ""
    return _joined(" ", "apptainer exec", job.request.gpus and "--nv", quoted(job.request.image))


def with_folder(command: list[str], flags: str) -> str:
    """`flags` name the job's own folder. They go before a -- that ends the command's flags."""
    command = without_folder(command)
    end = command.index("--") if "--" in command else len(command)
    return _joined(" ", command_text(command[:end]), flags, command_text(command[end:]))


def without_folder(command: list[str]) -> list[str]:
    """Without -d and its value, in any spelling that argparse takes."""
    kept: list[str] = []
    words = iter(command)
    for word in words:
        flag = word.partition("=")[0]
        if word == "--":
            kept += [word, *words]
        elif not (word.startswith("-d") or (len(flag) > 3 and "--directory".startswith(flag))):
            kept.append(word)
        elif word == "-d" or (word.startswith("--") and word == flag):
            next(words, None)
    return kept


def command_text(words: list[str]) -> str:
    return " ".join(map(quoted, words))


def _joined(separator: str, *parts: object) -> str:
    return separator.join(str(part) for part in parts if part)
