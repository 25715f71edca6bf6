"""The same chunks on a Dask cluster."""

import pickle
from collections import deque
from collections.abc import Generator, Iterator
from typing import Any

from dxgraph.batch.chunks import AnyPredictor, Item, Task
from dxgraph.errors import BatchError

WAIT_SECONDS = 15
_CHUNKS_A_THREAD = 3


def on_cluster(
    task: Task, predictor: AnyPredictor, chunks: Iterator[list[Item]], address: str
) -> Generator[Any, None, None]:
    """Each chunk's answer, in order. Dask runs a lost worker's chunks again."""
    with _connect(address) as client:
        ahead = _CHUNKS_A_THREAD * sum(client.nthreads().values())
        # As a task's result, the predictor reaches each worker once, and can be rebuilt if they are all lost.
        held = client.submit(pickle.loads, pickle.dumps(predictor), pure=False)
        pending: deque[Any] = deque()
        for chunk in chunks:
            # Dask logs the arguments of a failed task, and would search a list for futures item by item.
            pending.append(client.submit(_Call(task, chunk), held, pure=False))
            if len(pending) >= ahead:
                yield _answer(pending.popleft(), address)
        while pending:
            yield _answer(pending.popleft(), address)


class _Call:
    def __init__(self, task: Task, chunk: list[Item]) -> None:
        self.task, self.chunk = task, chunk

    def __call__(self, predictor: AnyPredictor) -> Any:
        return self.task(predictor, self.chunk)


def _connect(address: str) -> Any:
    try:
        from distributed import Client
    except ImportError as error:
        raise BatchError("A scheduler needs Dask: pip install 'dxgraph[dask]'.") from error
    try:
        client = Client(address, timeout=WAIT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise BatchError(f"No Dask scheduler answers at {address}. Check the address, and that it runs.") from error
    try:
        client.wait_for_workers(1, timeout=WAIT_SECONDS)
    except TimeoutError as error:
        client.close()
        raise BatchError(f"The scheduler at {address} has no workers. Start one: dask worker {address}") from error
    return client


def _answer(future: Any, address: str) -> Any:
    try:
        return future.result()
    except Exception as error:
        raise BatchError(
            f"The cluster at {address} failed ({type(error).__name__}). "
            "Check that it is up and that every worker has this version of dxgraph, then run again."
        ) from error
