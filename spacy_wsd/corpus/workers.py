"""Mapping a function over a stream, in order and in bounded memory, with one thread for each job.

Every worker has a pipe of its own. The standard pools share one, and wait for ever if a worker is
killed while it writes a long result.
"""

import multiprocessing
import os
import signal
import sys
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import contextmanager, suppress
from multiprocessing.connection import wait
from threading import Thread
from typing import Any

from threadpoolctl import ThreadpoolController

from ..errors import WsdError

# A fork shares the parent's parser and model. Elsewhere it is unsafe or missing.
_START_METHOD = "fork" if sys.platform == "linux" else "spawn"
_AHEAD = 4  # items for each worker that may wait for a slow one before them


def map_here(function: Callable[[Any], Any], items: Iterable[Any]) -> Generator[Any]:
    pools = ThreadpoolController()
    for item in items:
        with _one_thread(pools):
            result = function(item)
        yield result


@contextmanager
def _one_thread(pools: ThreadpoolController) -> Iterator[None]:
    """More only slow small matrices down, and a forked process would wait for its parent's for ever."""
    torch = sys.modules.get("torch")
    threads = torch and torch.get_num_threads()
    with pools.limit(limits=1):
        if torch:
            torch.set_num_threads(1)
        try:
            yield
        finally:
            if torch:
                torch.set_num_threads(threads)


def map_in_processes(function: Callable[[Any], Any], items: Iterable[Any], *, jobs: int) -> Generator[Any]:
    workers: list[_Worker] = []
    try:
        workers.extend(_Worker(function) for _ in range(jobs))
        yield from _in_order(workers, items)
    finally:
        for worker in workers:
            worker.stop()


def _in_order(workers: list[_Worker], items: Iterable[Any]) -> Iterator[Any]:
    numbered = enumerate(items)
    waiting = next(numbered, None)
    idle = list(workers)
    busy: dict[Any, tuple[_Worker, int]] = {}
    finished: dict[int, Any] = {}
    due = 0
    while waiting or busy or finished:
        if waiting and idle and waiting[0] < due + _AHEAD * len(workers):
            worker = idle.pop()
            worker.send(waiting[1])
            busy[worker.pipe] = worker, waiting[0]
            waiting = next(numbered, None)
        elif due in finished:
            yield finished.pop(due)
            due += 1
        else:
            for pipe in wait(busy):
                worker, number = busy.pop(pipe)
                finished[number] = worker.receive()
                idle.append(worker)


class _Worker:
    def __init__(self, function: Callable[[Any], Any]) -> None:
        context: Any = multiprocessing.get_context(_START_METHOD)
        self.pipe, far_end = context.Pipe()
        self._process = context.Process(target=_serve, args=(function, far_end), daemon=True)
        self._process.start()
        far_end.close()

    def send(self, item: Any) -> None:
        with self._watched():
            self.pipe.send(item)

    def receive(self) -> Any:
        with self._watched():
            result, error = self.pipe.recv()
        if error:
            raise error
        return result

    def stop(self) -> None:
        self._process.kill()
        self._process.join()
        self.pipe.close()

    @contextmanager
    def _watched(self) -> Iterator[None]:
        try:
            yield
        except (EOFError, OSError) as error:
            self.stop()
            raise WsdError(
                f"A worker process died (exit code {self._process.exitcode}). "
                "If the machine ran out of memory, use fewer jobs."
            ) from error


def _serve(function: Callable[[Any], Any], pipe: Any) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to handle
    Thread(target=_end_with_parent, daemon=True).start()
    os.environ["TOKENIZERS_PARALLELISM"] = "false"
    with _one_thread(ThreadpoolController()), suppress(EOFError, OSError):  # the parent has gone
        while True:
            item = pipe.recv()
            try:
                outcome: tuple[Any, Exception | None] = function(item), None
            except Exception as error:
                outcome = None, error
            pipe.send(outcome)


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
