"""Any number of different notes of about 1,000 characters, recombined from the sections of real records."""

import json
import random
import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

SECTIONS = ("基本信息", "主诉", "现病史", "既往史", "查体", "辅助检查")
_HEADING = re.compile(rf"^(?=(?:{'|'.join(SECTIONS)})：)", re.MULTILINE)


def recombined(data: Path, count: int, seed: int = 0) -> Iterator[str]:
    pools = defaultdict(list)
    for line in (data / "diagnosis" / "records-all.jsonl").read_text("utf-8").splitlines():
        for section in _HEADING.split(json.loads(line)["text"]):
            pools[section.partition("：")[0]].append(section.strip())
    chance = random.Random(seed)
    made: set[int] = set()
    while len(made) < count:
        note = "\n".join(chance.choice(pools[name]) for name in SECTIONS)
        if hash(note) not in made:
            made.add(hash(note))
            yield note


def write_notes(data: Path, path: Path, count: int, seed: int = 0) -> Path:
    with path.open("w", encoding="utf-8") as file:
        for number, note in enumerate(recombined(data, count, seed)):
            file.write(json.dumps({"id": str(number), "text": note}, ensure_ascii=False) + "\n")
    return path
