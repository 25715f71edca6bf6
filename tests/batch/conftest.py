import importlib
import json
from pathlib import Path

import pytest


@pytest.fixture
def counting(monkeypatch):
    """On the path, where spawned workers find it too."""
    monkeypatch.syspath_prepend(Path(__file__).parent)
    return importlib.import_module("counting")


@pytest.fixture
def notes_file(tmp_path):
    """100 rows, of which the reader refuses id 3 and the predictor fails on id 75."""
    texts = {3: "", 75: "坏：患者某甲"}
    rows = ({"id": str(n), "text": texts.get(n, "痛" * (1 + n % 7)), "科室": f"科{n}"} for n in range(100))
    (tmp_path / "notes.jsonl").write_text("\n".join(map(json.dumps, rows)))
    return tmp_path / "notes.jsonl"
