"""Who may open a draft: those who may open the file that it will replace, or else those who may read its inputs."""

import os
import stat
import sys
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

_DACL_SECURITY_INFORMATION = 4


def create_draft(draft: Path, output: Path, inputs: Iterable[Path] = ()) -> None:
    """Creates `draft` if need be, and sets its permissions before a row is written to it."""
    if output.exists():
        draft.touch(0o600)
        copy_permissions(output, draft, also=0o600)
        return
    sources = [source for path in inputs for source in (path, *(path.rglob("*") if path.is_dir() else ()))]
    private = [status for status in map(Path.stat, filter(Path.exists, sources)) if not status.st_mode & stat.S_IROTH]
    draft.touch(0o600 if private else 0o666)
    if private:
        _set(draft, 0o640 if _one_group_reads(private) else 0o600, private[0].st_gid)


def copy_permissions(source: Path, target: Path, also: int = 0) -> None:
    if sys.platform == "win32":
        import ctypes

        windows, size = ctypes.windll.advapi32, ctypes.c_ulong()
        windows.GetFileSecurityW(str(source), _DACL_SECURITY_INFORMATION, None, 0, ctypes.byref(size))
        descriptor = ctypes.create_string_buffer(size.value)
        if windows.GetFileSecurityW(str(source), _DACL_SECURITY_INFORMATION, descriptor, size, ctypes.byref(size)):
            windows.SetFileSecurityW(str(target), _DACL_SECURITY_INFORMATION, descriptor)
    else:
        status = source.stat()
        _set(target, stat.S_IMODE(status.st_mode) | also, status.st_gid)


def _one_group_reads(files: list[os.stat_result]) -> bool:
    return all(status.st_mode & stat.S_IRGRP and status.st_gid == files[0].st_gid for status in files)


def _set(path: Path, mode: int, group: int) -> None:
    """What a mode grants to `group` is never granted to another."""
    if sys.platform != "win32" and path.stat().st_gid != group:
        try:
            os.chown(path, -1, group)
        except OSError:
            mode &= ~stat.S_IRWXG
    with suppress(PermissionError):  # as on a memory stick, which has no permissions
        path.chmod(mode)
