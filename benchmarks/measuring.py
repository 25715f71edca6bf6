"""Timing a whole command, with the peak memory of its largest process."""

import subprocess
import sys
import time
from contextlib import suppress
from typing import NamedTuple

import psutil


class Run(NamedTuple):
    seconds: float
    megabytes: float


def command_line(*arguments: object) -> list[str]:
    return [sys.executable, "-m", "dxgraph", *map(str, arguments)]


def timed(*arguments: object) -> Run:
    """Runs `dxgraph` with these arguments."""
    began, peak = time.perf_counter(), 0
    process = psutil.Popen(command_line(*arguments), stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    while True:
        with suppress(psutil.Error):
            peak = max(peak, *(member.memory_info().rss for member in (process, *process.children(recursive=True))))
        with suppress(subprocess.TimeoutExpired, psutil.TimeoutExpired):
            if status := process.wait(0.25):
                raise SystemExit(f"dxgraph {' '.join(map(str, arguments))} exited with {status}.")
            return Run(time.perf_counter() - began, peak / 2**20)
