"""Time and memory of `train differential` at the paper's scale: 18,000 records of 500 characters, 100 topics.

python benchmarks/topics_speed.py DATA [--records 18000]

The records are made from those in DATA/diagnosis/records-all.jsonl: clauses of one, mixed with clauses of others.
"""

import argparse
import json
import os
import random
import re
from pathlib import Path
from tempfile import TemporaryDirectory

from measuring import timed

_CHARACTERS = 500


def write_records(source: Path, path: Path, count: int) -> None:
    records = [json.loads(line) for line in source.read_text("utf-8").splitlines()]
    clauses = [re.findall(r"[^，。；：\n]+[，。；]", record["text"]) for record in records]
    draw = random.Random(0)
    with path.open("w", encoding="utf-8") as file:
        for number in range(count):
            own, text = number % len(records), ""
            while len(text) < _CHARACTERS:
                text += draw.choice((clauses[own] if draw.random() < 0.7 else draw.choice(clauses)) or [""])
            print(json.dumps({**records[own], "id": str(number), "text": text[:_CHARACTERS]}), file=file)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--records", type=int, default=18_000)
    arguments = parser.parse_args()
    with TemporaryDirectory() as folder:
        records = Path(folder, "records.jsonl")
        write_records(arguments.data / "diagnosis" / "records-all.jsonl", records, arguments.records)
        timed("up")
        before = os.times()
        run = timed("train", "differential", records, "--out", Path(folder, "model"), "--topics", 100)
        used = sum(os.times()[2:4]) - sum(before[2:4])
        print(f"{run.seconds:.0f} s, {used:.0f} s of processor time, {run.megabytes:.0f} MB at the peak")


if __name__ == "__main__":
    main()
