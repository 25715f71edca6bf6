"""Rows on their way to an output are as private as it is, and a kill leaves none behind for long."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from dxgraph.batch.runner import run_to_file
from dxgraph.files.notes import read_notes
from dxgraph.files.output import atomic, write_table

posix = pytest.mark.skipif(os.name == "nt", reason="Windows has ACLs in place of modes")
KILLED_IN_A_WORKBOOK = """
import os, pathlib, sys
from dxgraph.files.output import atomic, write_table
with atomic(pathlib.Path(sys.argv[1])) as draft:
    write_table(draft, ["姓名"], (["赵铁柱"] if row < 5000 else os._exit(9) for row in range(6000)))
"""


@pytest.fixture(autouse=True)
def usual_umask():
    before = os.umask(0o022)
    yield
    os.umask(before)


def mode(path):
    return path.stat().st_mode & 0o777


@posix
@pytest.mark.parametrize("name", ["out.jsonl", "out.xlsx"])
@pytest.mark.parametrize(
    ("of_input", "of_output", "wanted"),
    [(0o600, 0o600, 0o600), (0o644, 0o600, 0o600), (0o600, None, 0o600), (0o440, None, 0o640), (0o644, None, 0o644)],
)
def test_the_part_file_and_the_output_are_as_private_as_the_old_output_or_the_input(
    counting, notes_file, name, of_input, of_output, wanted
):
    output, seen = notes_file.with_name(name), set()
    notes_file.chmod(of_input)
    if of_output:
        output.touch(of_output)

    def notes():
        for note in read_notes(notes_file):
            seen.add(mode(Path(f"{output}.part")))
            yield note

    def convert(results, path):
        write_table(path, ["id"], ([result.id] for result in results))

    run_to_file(counting.Counter(), notes(), output, inputs=[notes_file], workers=1, convert=convert)
    assert seen == {mode(output)} == {wanted}


@posix
def test_what_one_group_may_read_is_not_opened_to_another(tmp_path, monkeypatch):
    def refuse(*arguments):
        raise PermissionError

    (output := tmp_path / "out.csv").touch(0o640)
    other = os.stat_result((0o100640, 0, 0, 1, 0, output.stat().st_gid + 1, 0, 0, 0, 0))
    real = Path.stat
    monkeypatch.setattr(Path, "stat", lambda path, **options: other if path == output else real(path, **options))
    monkeypatch.setattr(os, "chown", refuse)
    write_table(output, ["id"], [["1"]])
    assert real(output).st_mode & 0o777 == 0o600


def test_the_next_run_removes_what_a_kill_left_of_a_workbook(counting, notes_file, tmp_path):
    assert subprocess.run([sys.executable, "-c", KILLED_IN_A_WORKBOOK, tmp_path / "out.xlsx"]).returncode == 9
    assert any("赵铁柱".encode() in path.read_bytes() for path in tmp_path.rglob("*") if path.is_file())
    (tmp_path / ".dxgraph-a1b2c3d4" / ".dxgraph-e5f6g7h8").mkdir(parents=True)  # as 0.1.0 left it
    (tmp_path / ".dxgraph-settings" / "neo4j").mkdir(parents=True)
    run_to_file(counting.Counter(), read_notes(notes_file), tmp_path / "other.jsonl", workers=1)
    assert {path.name for path in tmp_path.iterdir()} == {"notes.jsonl", "other.jsonl", ".dxgraph-settings"}


def test_a_living_runs_draft_is_left_alone(tmp_path):
    with atomic(tmp_path / "slow.txt") as draft:
        draft.write_text("whole")
        write_table(tmp_path / "quick.csv", ["id"], [])
    assert (tmp_path / "slow.txt").read_text() == "whole"


@posix
def test_a_draft_is_private_but_on_windows_its_folder_inherits_the_acl(tmp_path, monkeypatch):
    with atomic(tmp_path / "a.txt") as draft:
        assert mode(draft.parent) == 0o700
    # Python makes an ACL of its own for the mode 0o700 alone.
    monkeypatch.setattr("dxgraph.files.scratch.sys", type("Windows", (), {"platform": "win32"}))
    with atomic(tmp_path / "b.txt") as draft:
        assert mode(draft.parent) == 0o755
