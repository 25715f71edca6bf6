"""A plain install lacks gensim on Python 3.14, and there a Mac lacks ONNX Runtime too."""

import subprocess
import sys
from pathlib import Path

import pytest

EXAMPLES = Path(__file__).parents[2] / "examples"


def without_them(*arguments, folder=None):
    script = "import sys; sys.modules.update(gensim=None, onnxruntime=None); from dxgraph.cli import main; main()"
    command = [sys.executable, "-X", "utf8", "-c", script, *arguments]
    return subprocess.run(command, cwd=folder, capture_output=True, encoding="utf-8")


@pytest.mark.parametrize(("command", "shown"), [("diagnose", " 1. 急性阑尾炎"), ("differential", "急性阑尾炎")])
def test_notes_are_diagnosed_without_them(bundled_graph, command, shown):
    done = without_them(command, "--text", "转移性右下腹痛1天，麦氏点压痛")
    assert done.returncode == 0, done.stderr
    assert shown in done.stdout


@pytest.mark.parametrize(
    ("arguments", "package"),
    [
        (["diabetes", EXAMPLES / "checkup.csv", "-o", "risks.csv"], "onnxruntime"),
        (["train", "differential", EXAMPLES / "notes.jsonl", "--out", "model"], "gensim"),
        (["evaluate", "differential", EXAMPLES / "notes.jsonl"], "gensim"),
    ],
)
def test_a_command_that_needs_one_says_what_to_install(arguments, package, tmp_path):
    done = without_them(*arguments, folder=tmp_path)
    assert (done.returncode, done.stderr.count("\n")) == (1, 1), done.stderr
    assert f"pip install {package}." in done.stderr
    assert list(tmp_path.iterdir()) == []
