"""Progress on standard error: a live line on a terminal, and an occasional one in a log."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager

_TERMINAL_SECONDS = 0.5
_LOG_SECONDS = 10


@contextmanager
def progress(enabled: bool, resumed: int = 0) -> Iterator[Callable[[int], None]]:
    """Gives a function to call with the rows done. Short work shows nothing, and no thread is started."""
    terminal = enabled and sys.stderr.isatty()
    started = shown = time.monotonic()
    live = None

    def report(rows: int) -> None:
        nonlocal shown, live
        if not enabled or (now := time.monotonic()) - shown < (_TERMINAL_SECONDS if terminal else _LOG_SECONDS):
            return
        shown = now
        line = f"{rows:,} rows done, {(rows - resumed) / (now - started):,.0f} a second, {now - started:.0f} s"
        if not terminal:
            print(line, file=sys.stderr, flush=True)
            return
        if live is None:
            from rich.console import Console
            from rich.live import Live

            console = Console(stderr=True, highlight=False)
            live = stack.enter_context(Live(console=console, auto_refresh=False, transient=True))
        live.update(line, refresh=True)

    with ExitStack() as stack:
        yield report
