"""Hidden folders beside an output, in which it is drafted. What a killed run leaves there, the next one removes."""

import glob
import secrets
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

_PREFIX = ".dxgraph-draft-"
_FIRST_RELEASE = ".dxgraph-????????"


@contextmanager
def scratch_folder(beside: Path) -> Iterator[Path]:
    """A new folder next to the path `beside`, which goes at the end of the block."""
    remove_abandoned(beside)
    folder = beside.with_name(f"{_PREFIX}{secrets.token_hex(4)}")
    with _claimed(folder):
        # On Windows, 0o700 makes a private ACL, which a file keeps when it is renamed out: no colleague could open it.
        folder.mkdir(0o777 if sys.platform == "win32" else 0o700)
        yield folder


def remove_abandoned(beside: Path) -> None:
    """Removes the scratch folders next to this path that no living run holds, whichever output they were for."""
    for folder in beside.parent.glob(f"{_PREFIX}????????"):
        with suppress(OSError), _claimed(folder):  # It is in use, or another user's.
            pass
    # Those of 0.1.0 had no lock, and are told from a user's folder by what they hold.
    for draft in (_FIRST_RELEASE, glob.escape(beside.name)):
        for left in list(beside.parent.glob(f"{_FIRST_RELEASE}/{draft}")):
            shutil.rmtree(left.parent, ignore_errors=True)


@contextmanager
def _claimed(folder: Path) -> Iterator[None]:
    """The lock is taken before the folder is made, and the system frees it however its holder ends."""
    from filelock import FileLock

    lock = Path(f"{folder}.lock")
    with FileLock(lock, timeout=0):
        try:
            yield
        finally:
            shutil.rmtree(folder, ignore_errors=True)
            with suppress(OSError):  # Windows refuses while it is open; there, releasing removes it
                lock.unlink()
