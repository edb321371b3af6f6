"""Python calls side by side, and stopping one."""

import multiprocessing
import os
import signal
import sys
import threading
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from functools import partial

import pytest

import sixdock
from calls import JOBS, PARTNERS, every_job, fit

pytestmark = pytest.mark.usefixtures("folder")


@pytest.mark.parametrize(
    "pool",
    [
        ThreadPoolExecutor,
        partial(ProcessPoolExecutor, mp_context=multiprocessing.get_context("spawn")),
    ],
    ids=["threads", "processes"],
)
def test_calls_run_side_by_side(pool):
    density = sixdock.Map("map.mrc")
    models = [*PARTNERS, "model.pdb"]
    expected = [fit(density, 8, model).lcc for model in models]
    with pool(2) as workers:
        failing = workers.submit(fit, density, 8, "absent.pdb")
        for fits, lcc in zip(workers.map(partial(fit, density, 8), models), expected, strict=True):
            assert (fits.lcc == lcc).all()
        assert isinstance(failing.exception(), sixdock.Error)


# Python may be interrupted between opening a file and entering its `with`, and warns of that.
@every_job
@pytest.mark.filterwarnings("error", "ignore::ResourceWarning")
def test_another_thread_runs_during_a_scan_and_can_interrupt_it(job):
    """The scan would take minutes. The signal is sent by Python code, which needs the GIL."""
    scanning = threading.Event()
    seen = []

    def progress(done, total):
        seen.append(done / total)
        scanning.set()

    def interrupt():
        scanning.wait()
        os.kill(os.getpid(), signal.SIGINT)

    earlier = signal.signal(signal.SIGINT, signal.default_int_handler)
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1000)  # The GIL moves only if it is let go of.
    threading.Thread(target=interrupt, daemon=True).start()
    try:
        with pytest.raises(KeyboardInterrupt):
            job(angle=3, threads=1, progress=progress)
    finally:
        sys.setswitchinterval(interval)
        signal.signal(signal.SIGINT, earlier)
    assert max(seen) < 1


def test_refinement_can_be_stopped():
    ends = []

    def progress(done, total):
        ends.append(done == total)
        if sum(ends) == 3:
            raise TimeoutError

    with pytest.raises(TimeoutError):
        JOBS["refine"](progress=progress)
