import itertools
import json
import multiprocessing
import os
import socket
import sys
from typing import NamedTuple

import pytest

from dxgraph.batch import cluster, processes, progress
from dxgraph.batch.runner import Summary, run, run_to_file
from dxgraph.domain.notes import Note
from dxgraph.errors import BatchError, InputError
from dxgraph.files.notes import read_notes


@pytest.fixture(params=["fork", "spawn"] if sys.platform == "linux" else ["spawn"])
def start_method(request, monkeypatch):
    monkeypatch.setattr(processes, "start_method", lambda: request.param)


def test_every_row_has_its_result_in_order_and_failures_stay_in_their_rows(counting, notes_file):
    output = notes_file.with_name("out.jsonl")
    assert run_to_file(counting.Counter(), read_notes(notes_file, keep=["科室"]), output) == Summary(100, 2)
    rows = [json.loads(line) for line in output.read_bytes().splitlines()]
    assert [(row["id"], row["kept"], row["knowledge"]) for row in rows] == [
        (str(n), {"科室": f"科{n}"}, "k1") for n in range(100)
    ]
    assert "row 4: the note is empty" in rows[3]["error"]
    assert "ValueError" in rows[75]["error"] and "某甲" not in rows[75]["error"]
    assert rows[76]["length"] == 7
    assert sorted(path.name for path in output.parent.iterdir()) == ["notes.jsonl", "out.jsonl"]


def test_workers_give_what_one_process_gives(counting, notes_file, start_method):
    notes = list(read_notes(notes_file, keep=["科室"]))
    assert list(run(counting.Counter(), notes, workers=2, chunk_rows=7)) == list(run(counting.Counter(), notes))


def test_small_inputs_stay_in_this_process(counting):
    assert [r.process for r in run(counting.Counter(signed=True), [Note("1", "痛")], workers=8)] == [os.getpid()]


def test_reading_stays_close_to_the_caller_and_workers_end_with_it(counting):
    read = itertools.count()
    results = run(counting.Counter(signed=True), (Note(str(n), "痛") for n in read), workers=2, chunk_rows=10)
    workers = {result.process for result in itertools.islice(results, 100)}
    assert len(workers - {os.getpid()}) == 2 and next(read) <= 180
    results.close()
    assert not workers & {child.pid for child in multiprocessing.active_children()}


def test_a_dead_worker_is_a_clear_error(counting, notes_file, start_method):
    with pytest.raises(BatchError, match="worker process died"):
        list(run(counting.Counter(die_at="50"), read_notes(notes_file), workers=2, chunk_rows=10))


def test_items_need_not_be_notes(counting):
    class Line(NamedTuple):
        id: str
        text: str
        error: str | None
        kept: dict

    results = run(counting.Counter(), [Line("a", "xy", None, {"k": "v"}), Line("b", "", "bad", {})])
    assert [(r.length, r.kept, r.error) for r in results] == [(2, {"k": "v"}, None), (0, {}, "bad")]


@pytest.mark.parametrize("name", ["out.jsonl", "out.html"])
def test_sorting_is_stable_in_any_format(counting, notes_file, name):
    def convert(results, path):
        path.write_text("\n".join(json.dumps({"id": result.id}) for result in results))

    output = notes_file.with_name(name)
    run_to_file(counting.Counter(), read_notes(notes_file), output, convert=convert, sort_key=lambda r: not r.error)
    ids = [int(json.loads(line)["id"]) for line in output.read_bytes().splitlines()]
    assert ids == [3, 75, *(n for n in range(100) if n not in (3, 75))]
    assert len(list(output.parent.iterdir())) == 2


@pytest.mark.parametrize(
    ("name", "workers", "message"),
    [
        ("notes.jsonl", 1, "is an input"),
        ("out.pdf", 1, "cannot be written"),
        ("no/out.jsonl", 1, "does not exist"),
        ("out.jsonl", 0, "at least 1"),
    ],
)
def test_a_refused_job_changes_nothing(counting, notes_file, name, workers, message):
    before, output = notes_file.read_bytes(), notes_file.parent / name
    with pytest.raises(InputError, match=message):
        run_to_file(counting.Counter(), read_notes(notes_file), output, inputs=[notes_file], workers=workers)
    assert [path.read_bytes() for path in notes_file.parent.iterdir()] == [before]


def test_a_file_refused_halfway_leaves_nothing(counting, tmp_path):
    (path := tmp_path / "n.csv").write_text("id,text\n" + "".join(f"{n},x\n" for n in range(300)) + 'a,"x\nb,y\n')
    with pytest.raises(InputError, match="line 302"):
        run_to_file(counting.Counter(), read_notes(path), tmp_path / "out.jsonl", inputs=[path], workers=1)
    assert list(tmp_path.iterdir()) == [path]


def test_only_long_work_logs_its_progress(counting, notes_file, capsys, monkeypatch):
    run_to_file(counting.Counter(), read_notes(notes_file), notes_file.with_name("out.jsonl"))
    assert capsys.readouterr() == ("", "")
    monkeypatch.setattr(progress, "_LOG_SECONDS", 0)
    run_to_file(counting.Counter(), read_notes(notes_file), notes_file.with_name("out.jsonl"))
    assert capsys.readouterr().err.startswith("100 rows done")


def test_a_dask_cluster_gives_the_same_rows(counting, notes_file):
    from distributed import LocalCluster

    notes, output = list(read_notes(notes_file)), notes_file.with_name("out.jsonl")
    run_to_file(counting.Counter(), notes, output)
    alone = output.read_bytes()
    with LocalCluster(n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address="127.0.0.1:0") as local:
        address = local.scheduler_address
        assert run_to_file(counting.Counter(), notes, output, scheduler=address, chunk_rows=7) == Summary(100, 2)
        first = list(run(counting.Counter(signed=True), notes[:2], scheduler=address))
    assert output.read_bytes() == alone
    assert [result.id for result in first if result.process not in (0, os.getpid())] == ["0", "1"]


def test_a_scheduler_that_is_down_is_a_clear_error(counting, monkeypatch):
    monkeypatch.setattr(cluster, "WAIT_SECONDS", 0.3)
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        with pytest.raises(BatchError, match="No Dask scheduler answers"):
            list(run(counting.Counter(), [Note("1", "痛")], scheduler=f"tcp://127.0.0.1:{closed.getsockname()[1]}"))
