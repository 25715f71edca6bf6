"""How `diagnose` scales with notes and workers, and that a killed run resumes to the same file.

python benchmarks/large_batches.py DATA
"""

import filecmp
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from measuring import command_line, timed
from recombined import write_notes


def main(data: Path) -> None:
    timed("up")
    with tempfile.TemporaryDirectory() as scratch:
        small, large = (write_notes(data, Path(scratch, f"{count}.jsonl"), count, 1) for count in (10_000, 100_000))
        whole, resumed = Path(scratch, "whole.jsonl"), Path(scratch, "resumed.jsonl")
        big = timed("diagnose", large, "-o", whole, "--workers", 2)
        one, two = (timed("diagnose", small, "-o", whole, "--workers", workers) for workers in (1, 2))
        print(f"10,000 notes: {two.seconds:.1f} s, {two.megabytes:.0f} MB")
        print(f"100,000 notes: {big.seconds:.1f} s, {big.megabytes:.0f} MB")
        print(f"ratios: time {big.seconds / two.seconds:.1f}, memory {big.megabytes / two.megabytes:.2f}")
        print(f"one worker, 10,000 notes: {one.seconds:.1f} s; two are {one.seconds / two.seconds:.2f} times as fast")

        process = subprocess.Popen(command_line("diagnose", small, "-o", resumed), stderr=subprocess.DEVNULL)
        enough = random.uniform(0.1, 0.8) * whole.stat().st_size
        while sum(part.stat().st_size for part in Path(scratch).glob("resumed*.part")) < enough:
            time.sleep(0.01)
        process.kill()
        process.wait()
        rest = timed("diagnose", small, "-o", resumed)
        same = filecmp.cmp(whole, resumed, shallow=False)
        print(f"killed at {enough / whole.stat().st_size:.0%}, resumed in {rest.seconds:.1f} s; same file: {same}")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
