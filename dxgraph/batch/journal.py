"""The `.part` file: the rows finished so far, and the job that they belong to."""

import hashlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from importlib.metadata import version
from pathlib import Path
from typing import Any

import msgspec

from dxgraph.batch.chunks import AnyPredictor
from dxgraph.errors import BatchError, InputError
from dxgraph.files.permissions import create_draft
from dxgraph.files.scratch import remove_abandoned
from dxgraph.files.texts import text_files_in

# Long enough for the workers of a killed run to let go of the lock.
_LOCK_SECONDS = 1


class _Outcome(msgspec.Struct):
    error: str | None


def fingerprint(predictor: AnyPredictor, inputs: Sequence[Path], options: object) -> str:
    """Changes with anything that could change a row. Empty without inputs, since nothing then says what was read."""
    if not inputs:
        return ""
    job = (version("dxgraph"), predictor.result_type.__name__, predictor.knowledge_hash, options)
    digest = hashlib.sha256(msgspec.json.encode(job, enc_hook=repr, order="deterministic"))
    for source in inputs:
        for path in text_files_in(source) if source.is_dir() else [source]:
            # The notes' reader reports what cannot be read.
            with suppress(OSError), path.open("rb") as file:
                digest.update(bytes(path) + hashlib.file_digest(file, "sha256").digest())
    return digest.hexdigest()


class Journal:
    def __init__(self, output: Path, inputs: Sequence[Path]) -> None:
        self.output, self.inputs = output, inputs
        self.part, self.stamp, self.lock = (Path(f"{output}.{suffix}") for suffix in ("part", "job", "lock"))

    @contextmanager
    def locked(self) -> Iterator[None]:
        """The system frees the lock however its holder ends. Work worth resuming is left behind, and nothing else."""
        from filelock import FileLock, Timeout

        try:
            lock = FileLock(self.lock).acquire(timeout=_LOCK_SECONDS)
        except Timeout:
            raise BatchError(f"{self.output}: another run is writing it. Wait, or name another output.") from None
        with lock:
            remove_abandoned(self.output)
            try:
                yield
            finally:
                if not (self.part.exists() and self.part.stat().st_size and self._job()):
                    self.discard()
                with suppress(OSError):  # Windows refuses while it is open; there, releasing removes it
                    self.lock.unlink()

    def resume(self, job: str) -> tuple[int, int]:
        """How many whole rows this job has already written, and how many of those failed. The rest is cut off."""
        rows = failed = size = 0
        same = job and job == self._job()
        decode = msgspec.json.Decoder(_Outcome).decode
        create_draft(self.part, self.output, self.inputs)
        with self.part.open("ab+") as file:
            file.seek(0)
            with suppress(msgspec.DecodeError, UnicodeError):
                while same and (line := file.readline()).endswith(b"\n"):
                    failed += decode(line).error is not None
                    rows, size = rows + 1, size + len(line)
            file.truncate(size)
        if not same:
            self.stamp.write_bytes(job.encode())
        return rows, failed

    def lines(self, key: Callable[[bytes], Any] | None = None) -> Iterator[bytes]:
        """The rows, in a stable order by `key` if there is one. Sorting holds only keys and offsets."""
        with self.part.open("rb") as file:
            if key is None:
                yield from file
                return
            for _, offset in sorted((key(line), file.tell() - len(line)) for line in file):
                file.seek(offset)
                yield file.readline()

    def discarding_on_bad_input(self, items: Iterable[Any]) -> Iterator[Any]:
        """A file that is refused halfway has to change, so its rows can never be resumed."""
        try:
            yield from items
        except InputError:
            self.stamp.unlink(missing_ok=True)
            raise

    def discard(self) -> None:
        self.stamp.unlink(missing_ok=True)
        self.part.unlink(missing_ok=True)

    def _job(self) -> str:
        return self.stamp.read_text("latin-1") if self.stamp.exists() else ""
