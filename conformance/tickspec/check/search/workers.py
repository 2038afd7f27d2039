"""Runs blocks of cases in this process or in several others, and gives the results in the cases' order."""

import copyreg
import gc
import signal
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass, field
from functools import partial
from multiprocessing import get_context
from multiprocessing.connection import Connection, wait
from multiprocessing.process import BaseProcess
from typing import Any

from tickspec.backends.case_runner import CaseRunner, TimeoutsAndLogMatches, UnrepeatedError
from tickspec.backends.session import BreakdownError, Session
from tickspec.check.outcome import ALLOCATIONS_A_COLLECTION
from tickspec.check.search.sources import CaseResult, CaseSource, run_block
from tickspec.errors import BackendError

ResultsFrom = Callable[[CaseSource, int], Iterator[CaseResult]]
"""The results of a source's cases from a number on. They may end early, as a block's may."""

# One to work on, and one to start on without waiting for this process.
_BLOCKS_A_WORKER = 2
# How far the others may run ahead of a slow block. It bounds the memory, and the work lost at a failure.
_BLOCKS_AHEAD_A_WORKER = 4
_SECONDS_TO_END = 10


@dataclass(frozen=True)
class Jobs:
    count: int
    open_session: Callable[[], Session]
    """It is pickled, and called once in each worker."""


@contextmanager
def running_cases(runner: CaseRunner, jobs: Jobs | None) -> Iterator[ResultsFrom]:
    if jobs is None or jobs.count == 1:
        yield partial(_results_here, runner)
        return
    with closing(_Pool(runner.troubles)) as pool:
        pool.start(jobs)
        yield pool.results


def _results_here(runner: CaseRunner, source: CaseSource, start: int) -> Iterator[CaseResult]:
    for numbers in source.blocks(start):
        results = run_block(source, numbers, runner)
        yield from results
        if len(results) < len(numbers):
            return


@dataclass
class _Block:
    numbers: range
    answer: list[CaseResult] | BackendError | None = None


@dataclass
class _Worker:
    process: BaseProcess
    connection: "Connection[Any, Any]"
    blocks: deque[_Block] = field(default_factory=deque)
    """Those that it has been sent and has not answered."""


class _Pool:
    """Not a standard one: those hang when a worker dies, or cannot end one that waits for its backend."""

    def __init__(self, troubles: TimeoutsAndLogMatches) -> None:
        self._troubles = troubles
        self._workers: list[_Worker] = []

    def start(self, jobs: Jobs) -> None:
        # The one start method that every system has, and that shares no pipe of this process's backend.
        context = get_context("spawn")
        for _ in range(jobs.count):
            ours, theirs = context.Pipe()
            process = context.Process(target=_work, args=(jobs.open_session, theirs))
            process.start()
            self._workers.append(_Worker(process, ours))
            theirs.close()

    def results(self, source: CaseSource, start: int) -> Iterator[CaseResult]:
        unsent, sent = deque(source.blocks(start)), deque[_Block]()
        while unsent or sent:
            while unsent and len(sent) < _BLOCKS_AHEAD_A_WORKER * len(self._workers):
                worker = min(self._workers, key=lambda each: len(each.blocks))
                if len(worker.blocks) >= _BLOCKS_A_WORKER:
                    break
                sent.append(_Block(unsent.popleft()))
                worker.blocks.append(sent[-1])
                # A worker that has died is noticed when its answer is read.
                with suppress(OSError):
                    worker.connection.send((source, sent[-1].numbers))
            if not sent or (answer := sent[0].answer) is None:
                self._receive()
                continue
            if isinstance(answer, BackendError):
                raise answer
            yield from answer
            if len(answer) < len(sent.popleft().numbers):
                return

    def _receive(self) -> None:
        ready = wait([worker.connection for worker in self._workers if worker.blocks])
        for worker in (each for each in self._workers if each.connection in ready):
            try:
                answer, troubles = worker.connection.recv()
            except (EOFError, OSError):
                raise BackendError(
                    "A worker process of --jobs ended early, perhaps for lack of memory. Use fewer jobs."
                ) from None
            self._troubles.add(troubles)
            # Even in a block that is no longer wanted, since nothing else would show it.
            if isinstance(answer, UnrepeatedError):
                raise answer
            worker.blocks.popleft().answer = answer

    def close(self) -> None:
        for worker in self._workers:
            worker.connection.close()
            if worker.blocks:
                worker.process.terminate()
        for worker in self._workers:
            worker.process.join(_SECONDS_TO_END)
            worker.process.kill()


def _work(open_session: Callable[[], Session], connection: "Connection[Any, Any]") -> None:
    # Ctrl-C reaches the main process too, which then ends the workers in good order.
    signal.signal(signal.SIGINT, lambda *_: None)
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    gc.set_threshold(ALLOCATIONS_A_COLLECTION)
    copyreg.pickle(BreakdownError, _reduce_breakdown)
    with suppress(KeyboardInterrupt, EOFError, ConnectionError), closing(open_session()) as session:
        runner = None
        while True:
            source, numbers = connection.recv()
            answer: list[CaseResult] | BackendError
            try:
                runner = runner or CaseRunner(session)
                answer = run_block(source, numbers, runner)
            except BackendError as error:
                advice = (
                    "That was a further backend for --jobs. If only one can run at a time, leave that out."
                )
                answer = error if runner else BackendError(f"{error} {advice}", error.log)
            connection.send((answer, runner.troubles if runner else TimeoutsAndLogMatches()))
            if runner:
                runner.troubles = TimeoutsAndLogMatches()


def _reduce_breakdown(error: BreakdownError) -> tuple[Any, ...]:
    return partial(BreakdownError, hung=error.hung, outcomes=[], log=error.log), (str(error),)
