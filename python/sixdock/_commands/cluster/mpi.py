"""MPI ranks, of which rank 0 hands out the work."""

import os
import sys
import threading
import time
from argparse import Namespace
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager
from typing import Any, TypeVar

from ... import _core
from ..._api import output
from .. import process
from ..backend import devices_to_use
from ..operating_system import allowed_cores
from ..usage import Usage

Question = TypeVar("Question")
Answer = TypeVar("Answer")
T = TypeVar("T")

_ASKING, _LEAVING = 1, 2
_NAP = 0.002  # Seconds. MPI's own waits spin, on cores that the threads of a scan need.


class World:
    def __init__(self) -> None:
        try:
            import mpi4py

            # Finalising is collective: after an error it would wait for the other ranks for ever.
            mpi4py.rc.finalize = False
            from mpi4py import MPI
        except (ImportError, RuntimeError) as error:
            raise _core.Error(
                "--mpi needs mpi4py (pip install 'sixdock[mpi]') and an MPI library: "
                + str(error).partition("\n")[0]
            ) from error
        self._mpi = MPI
        self._all = MPI.COMM_WORLD
        self.rank = self._all.rank
        self.size = self._all.size
        self._node = self._all.Split_type(MPI.COMM_TYPE_SHARED)

    def gather(self, mine: T) -> list[T]:
        """Every rank gets every rank's."""
        self.wait_for_all()
        return self._all.allgather(mine)

    def from_first(self, mine: T) -> T:
        """Every rank gets rank 0's."""
        first: T = self._all.bcast(mine)
        return first

    def require_same(self, fingerprint: str) -> None:
        if len(set(self.gather(fingerprint))) > 1:
            raise _core.Error("the ranks do not all have the same input files and options")

    def gather_usage(self, usage: Usage) -> None:
        everyone = self.gather(usage.own())
        usage.others += everyone[: self.rank] + everyone[self.rank + 1 :]

    def share_node(self, args: Namespace) -> None:
        """Narrows the flags for threads and devices to this rank's share."""
        cores = self._share_cores()
        args.nproc = args.nproc or cores
        if mine := self._share_devices(devices_to_use(args)):
            args.gpu, args.device = True, mine

    def _share_cores(self) -> int:
        """Ranks that the launcher has not bound to cores of their own split those they have."""
        mine = allowed_cores()
        rivals = [i for i, cores in enumerate(self._node.allgather(mine)) if cores & mine]
        most = _core.available_cores()
        # Of the counts that limit those, this one is for each rank and not for the node.
        cores = range(len(mine) if "OMP_NUM_THREADS" in os.environ else most)
        return min(len(share(list(cores), rivals.index(self._node.rank), len(rivals))), most)

    def _share_devices(self, devices: list[str]) -> list[str]:
        """A device's number means the same only among ranks that are shown the same devices."""
        view = [devices, *(os.environ.get(f"{v}_VISIBLE_DEVICES") for v in ("CUDA", "ROCR"))]
        rivals = [i for i, other in enumerate(self._node.allgather(view)) if other == view]
        return share(devices, rivals.index(self._node.rank), len(rivals))

    def cooperate(
        self,
        work: Callable[[Callable[[Question], Answer]], None],
        answer: Callable[[Question], Answer],
        idle: Callable[[], None] = lambda: None,
    ) -> None:
        """Every rank runs `work(ask)`. Rank 0 also replies to each `ask(question)` with
        `answer(question)`, and calls `idle` in between: never two of these at once."""
        if self.rank != 0:
            work(self._ask)
            self._all.send(None, 0, _LEAVING)
            return
        lock = threading.Lock()

        def ask(question: Question) -> Answer:
            with lock:
                return answer(question)

        own = _in_background(lambda: work(ask))
        others = self.size - 1
        status = self._mpi.Status()
        while others or not own.done():
            if own.done():
                own.result()  # Its error must not wait for the others.
            if not self._all.Iprobe(status=status):
                with lock:
                    idle()
                time.sleep(_NAP)
                continue
            question = self._all.recv(None, status.source, status.tag)
            if status.tag == _LEAVING:
                others -= 1
            else:
                self._all.send(ask(question), status.source)
        own.result()

    def hand_out(
        self, items: list[T], work: Callable[[T], Answer], collect: Callable[[T, Answer], None]
    ) -> None:
        """Each of rank 0's items is worked on by the next free rank, and collected on rank 0."""
        waiting = items[::-1]

        def take_turns(ask: Callable[[list[tuple[T, Answer]]], list[T]]) -> None:
            done: list[tuple[T, Answer]] = []
            while mine := ask(done):
                done = [(item, work(item)) for item in mine]

        def answer(done: list[tuple[T, Answer]]) -> list[T]:
            for item, outcome in done:
                collect(item, outcome)
            return [waiting.pop()] if waiting else []

        self.cooperate(take_turns, answer)

    def _ask(self, question: object) -> Any:
        self._all.send(question, 0, _ASKING)
        while not self._all.Iprobe(0):
            time.sleep(_NAP)
        return self._all.recv(None, 0)

    def wait_for_all(self) -> None:
        barrier = self._all.Ibarrier()
        while not barrier.Test():
            time.sleep(_NAP)

    def leave(self) -> None:
        self.wait_for_all()
        self._mpi.Finalize()

    def abort(self) -> None:
        self._all.Abort(1)


def share(things: list[T], place: int, rivals: int) -> list[T]:
    """If there are too few to go round, each gets one and some get the same."""
    return things[place % len(things) :: rivals] if things else []


def _in_background(work: Callable[[], None]) -> Future[None]:
    """Unlike an executor's, this thread does not hold up a process that must end."""
    outcome: Future[None] = Future()

    def run() -> None:
        try:
            work()
        except BaseException as error:
            outcome.set_exception(error)
        else:
            outcome.set_result(None)

    threading.Thread(target=run, daemon=True).start()
    return outcome


@contextmanager
def joined(name: str) -> Iterator[World]:
    """An error on one rank ends them all, since the others would wait for it."""
    world = World()
    try:
        yield world
    except process.Terminated:
        world.leave()
        raise
    except BaseException as error:
        if isinstance(error, process.MISTAKES):
            where = f"rank {world.rank} on {os.uname().nodename}"
            print(f"{name}: error: {process.cause(error)} ({where})", file=sys.stderr)
        else:
            sys.excepthook(type(error), error, error.__traceback__)
        output.abandon()
        world.abort()
        raise
    world.leave()
