"""Jobs that take their files along: for each kind of grid, a description and the script it runs.

The arguments stay in the script, since a grid would pass them through a shell.
"""

import os
import re
import sys
from pathlib import Path

from ... import _core
from .sandbox import Sandbox
from .schedulers import (
    Job,
    bash_script,
    command_text,
    environment,
    installation,
    quoted,
    with_folder,
    without_folder,
)

_RETURNED = ["std.out", "std.err", "results.tgz"]
_DIRAC_SANDBOX = 10 << 20  # In bytes: what a site takes by default.


def cream(job: Job, script: Path) -> tuple[str, str]:
    want = job.request
    files, text = _packed(job, script, udocker_image=want.image)
    return _jdl(
        executable=script.name,
        arguments="",
        stdoutput="std.out",
        stderror="std.err",
        inputSandbox=files,
        outputsandbox=_RETURNED,
        outputsandboxbasedesturi="gsiftp://localhost",
        CERequirements=f"other.GlueCEPolicyMaxWallClockTime >= {(_seconds(job) + 59) // 60}",
        VirtualOrganisation=want.account,
        QueueName=want.partition,
        CPUNumber=want.cores,
        SMPGranularity=want.cores,
        GPUNumber=want.gpus or None,
        GPUModel=want.gpu_model,
    ), text


def dirac(job: Job, script: Path) -> tuple[str, str]:
    want = job.request
    files, text = _packed(job, script, udocker_image=want.image)
    sent = [name for name in files[1:] if not name.startswith("LFN:")]
    advice = "put it in CVMFS, or on a storage element and name it as LFN:/PATH"
    if want.image in sent:
        raise _core.Error(f"the image {want.image} is too large for DIRAC's sandbox; {advice}")
    if sum(map(os.path.getsize, sent)) > _DIRAC_SANDBOX:
        largest = max(sent, key=os.path.getsize)
        print(
            f"warning: DIRAC may refuse a sandbox of over 10 MiB. {largest} is largest: {advice}",
            file=sys.stderr,
        )
    _require_plain(files, r'[,;"\\\[\]{}]', "DIRAC")
    return _jdl(
        JobName=want.name,
        Executable=script.name,
        StdOutput="std.out",
        StdError="std.err",
        InputSandbox=files,
        OutputSandbox=_RETURNED,
        NumberOfProcessors=want.cores or 1,
        CPUTime=_seconds(job),
        Site=want.partition,
        Tags=["GPU", *filter(None, [want.gpu_model])] if want.gpus else None,
    ), text


def htcondor(job: Job, script: Path) -> tuple[str, str]:
    """HTCondor itself starts an image, from where it lies."""
    want = job.request
    files, text = _packed(job, script, udocker_image=None)
    _require_plain([*files, want.image or ""], r'[,$"\\]', "HTCondor")
    image = want.image and (want.image if "://" in want.image else Path(want.image).absolute())
    commands = {
        "batch_name": want.name,
        "universe": "container" if image else "vanilla",
        "container_image": image,
        "transfer_container": isinstance(image, Path) and "false",
        "executable": script,
        "output": script.with_suffix(".out"),
        "error": script.with_suffix(".err"),
        "should_transfer_files": "yes",
        "transfer_input_files": ", ".join(files[1:]),
        "transfer_output_files": "results.tgz",
        "request_cpus": want.cores or 1,
        "request_gpus": want.gpus,
        "require_gpus": want.gpu_model and f'regexp("{want.gpu_model}", DeviceName, "i")',
        "allowed_execute_duration": _seconds(job),
        "accounting_group": want.account,
    }
    return "".join(
        f"{key} = {value}\n" for key, value in commands.items() if value
    ) + "queue\n", text


def _packed(job: Job, script: Path, udocker_image: str | None) -> tuple[list[str], str]:
    """The files to send, of which the script is the first, and the script's text."""
    want = job.request
    sandbox = Sandbox(script)
    command = sandbox.add_command(without_folder(job.command))
    set_up = [
        f"printf '%s\\n' {command_text(lines)} >{name}" for name, lines in sandbox.lists.items()
    ]
    if udocker_image:
        first, rest = Path(_core.__file__).with_name("grid-job.sh").read_text().split("\n", 1)
        set_up += [
            *([f"export NCPUS={want.cores}"] if want.cores else []),
            f"SIXDOCK_JOB=command SIXDOCK_IMAGE={quoted(sandbox.add(udocker_image))}",
            *(["SIXDOCK_GPU=${SIXDOCK_GPU:-yes}"] if want.gpus else []),
            f"set -- {command_text(command)}",
        ]
        text = "\n".join([first, *set_up, "", rest])
    else:
        run = [with_folder(command, "-d out"), "tar -czf results.tgz out"]
        # A pool of HTCondor often shares its users' files, as EGI never does.
        software = installation(job) if want.scheduler == "htcondor" else environment(want)
        text = bash_script(job, "", [], "", [*software, *set_up, *run])
    return list(sandbox.files.values()), text


def _require_plain(names: list[str], special: str, grid: str) -> None:
    """Its descriptions have no way to quote these characters."""
    for name in names:
        if re.search(special, name) or not name.isprintable() or name != name.strip():
            raise _core.Error(f"{grid} cannot send a file named {name!r}; give it a plainer name")


def _seconds(job: Job) -> int:
    hours, minutes, seconds = map(int, job.request.time.split(":"))
    return 3600 * hours + 60 * minutes + seconds


def _jdl(**attributes: object) -> str:
    lines = (f"  {k} = {_class_ad(v)};\n" for k, v in attributes.items() if v is not None)
    return f"[\n{''.join(lines)}]\n"


def _class_ad(value: object) -> str:
    if isinstance(value, list):
        return f"{{{', '.join(map(_class_ad, value))}}}"
    if isinstance(value, str):
        escapes = {"\\": "\\\\", '"': '\\"', "\n": "\\n", "\r": "\\r"}
        return f'"{value.translate(str.maketrans(escapes))}"'
    return str(value)
