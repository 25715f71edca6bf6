"""Worker processes on this machine.

Each has a pipe of its own, so a worker that dies, even halfway through an answer, is seen at once. The standard
library's pools share one pipe, and then wait for ever.
"""

import gc
import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Generator, Iterator
from contextlib import contextmanager, suppress
from multiprocessing.connection import wait
from typing import Any

from dxgraph.batch.chunks import AnyPredictor, Item, Task
from dxgraph.errors import BatchError
from dxgraph.graph.bulk import collect_rarely

# These keep native threads, which a forked child would wait for in vain.
_UNSAFE_TO_FORK = ("torch", "onnxruntime", "lightgbm", "xgboost", "sklearn", "numba")
_CHUNKS_AHEAD = 3


def available_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else min(os.cpu_count() or 1, 60)


def start_method() -> str:
    """Forking starts at once and shares the predictor's memory, but is safe only in a plain process on Linux."""
    plain = threading.active_count() == 1 and not any(name in sys.modules for name in _UNSAFE_TO_FORK)
    return "fork" if sys.platform == "linux" and plain else "spawn"


def on_processes(
    task: Task, predictor: AnyPredictor, chunks: Iterator[list[Item]], count: int
) -> Generator[Any, None, None]:
    """Each chunk's answer, in order. Reading stays a few chunks ahead of the caller, and no more."""
    with _workers(task, predictor, count) as idle:
        busy: dict[Any, int] = {}
        answers: dict[int, Any] = {}
        sent = given = 0
        chunk = next(chunks, None)
        while chunk or given < sent:
            if chunk and idle and sent - given < _CHUNKS_AHEAD * count:
                with _alive():
                    (pipe := idle.pop()).send(chunk)
                busy[pipe] = sent
                sent += 1
                chunk = next(chunks, None)
            elif given in answers:
                yield answers.pop(given)
                given += 1
            else:
                ready: list[Any] = wait(list(busy))
                with _alive():
                    answers |= {busy.pop(pipe): pipe.recv() for pipe in ready}
                idle += ready


@contextmanager
def _workers(task: Task, predictor: AnyPredictor, count: int) -> Iterator[list[Any]]:
    forking = (method := start_method()) == "fork"
    context: Any = multiprocessing.get_context(method)
    pipes, processes = [], []
    try:
        for _ in range(count):
            ours, theirs = context.Pipe()
            pipes.append(ours)
            process = context.Process(target=_serve, args=(theirs, task, predictor if forking else None), daemon=True)
            process.start()
            processes.append(process)
            theirs.close()
        # As an argument, a large predictor would block the start for ever if the child died before reading it.
        for pipe in [] if forking else pipes:
            with _alive():
                pipe.send(predictor)
        yield list(pipes)
    finally:
        for process in processes:
            process.kill()
            process.join()
        for pipe in pipes:
            pipe.close()


@contextmanager
def _alive() -> Iterator[None]:
    try:
        yield
    except (EOFError, OSError) as error:
        raise BatchError(
            "A worker process died, perhaps for lack of memory. Run again, with fewer workers if it recurs. "
            'A Python script that uses workers needs `if __name__ == "__main__":` around its work.'
        ) from error


def _serve(pipe: Any, task: Task, predictor: AnyPredictor | None) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to handle
    threading.Thread(target=_exit_with_parent, daemon=True).start()
    with suppress(EOFError, ConnectionError):
        collect_rarely()
        held = pipe.recv() if predictor is None else predictor
        gc.freeze()  # or the collector would keep walking the knowledge, and copy a forked parent's pages
        while True:
            pipe.send(task(held, pipe.recv()))


def _exit_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
