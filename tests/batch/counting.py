"""A predictor that workers can import, and a command around it for the tests that kill a run."""

import os
import sys
import time
from dataclasses import dataclass
from pathlib import Path

from dxgraph.batch import processes
from dxgraph.batch.runner import run_to_file
from dxgraph.domain.results import Result
from dxgraph.files.notes import read_notes


class Count(Result, frozen=True, kw_only=True):
    length: int = 0
    process: int = 0


@dataclass
class Counter:
    """Counts characters. It hangs at the id `stall_at`, and its process dies at `die_at`."""

    knowledge_hash: str = "k1"
    stall_at: str = ""
    die_at: str = ""
    signed: bool = False
    result_type = Count

    def predict(self, notes):
        for note in notes:
            if note.text.startswith("坏"):
                raise ValueError(note.text)
            if note.id == self.stall_at:
                time.sleep(60)
            if note.id == self.die_at:
                os._exit(9)
        process = os.getpid() if self.signed else 0
        return [Count(id=n.id, knowledge=self.knowledge_hash, length=len(n.text), process=process) for n in notes]


if __name__ == "__main__":
    notes, output, method = Path(sys.argv[1]), Path(sys.argv[2]), sys.argv[3]
    if method == "spawn":
        processes.start_method = lambda: "spawn"
    run_to_file(Counter(stall_at="60"), read_notes(notes), output, inputs=[notes], workers=2, chunk_rows=10)
