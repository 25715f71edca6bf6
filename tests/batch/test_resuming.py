import random
import subprocess
import sys
import time
from contextlib import suppress
from itertools import islice

import psutil
import pytest

from dxgraph.batch.runner import Summary, run_to_file
from dxgraph.errors import BatchError, InputError
from dxgraph.files.notes import read_notes


@pytest.fixture
def job(counting, notes_file):
    def start(name="out.jsonl", stop_after=None, knowledge="k1", **options):
        def notes():
            yield from islice(read_notes(notes_file), stop_after)
            if stop_after:
                raise KeyboardInterrupt

        settings = {"inputs": [notes_file], "workers": 1, "chunk_rows": 10} | options
        return run_to_file(counting.Counter(knowledge), notes(), notes_file.with_name(name), **settings)

    return start


def until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def is_alive(process):
    with suppress(psutil.NoSuchProcess):
        return process.status() != psutil.STATUS_ZOMBIE
    return False


@pytest.mark.parametrize("seed", range(10))
def test_a_run_cut_at_any_byte_resumes_to_the_same_file(job, tmp_path, seed):
    job("alone.jsonl")
    with pytest.raises(KeyboardInterrupt):
        job(stop_after=90)
    assert not (tmp_path / "out.jsonl").exists()
    part = tmp_path / "out.jsonl.part"
    left = part.read_bytes()[: random.Random(seed).randrange(part.stat().st_size)]
    part.write_bytes(left + b"\0\0\n" * (seed % 2))  # a power cut can leave zeros
    assert job() == Summary(100, 2, resumed=left.count(b"\n"))
    assert (tmp_path / "out.jsonl").read_bytes() == (tmp_path / "alone.jsonl").read_bytes()


@pytest.mark.parametrize("change", [{"knowledge": "k2"}, {"options": {"top": 5}}, {"inputs": []}, None])
def test_another_job_starts_afresh(job, notes_file, change):
    with pytest.raises(KeyboardInterrupt):
        job(stop_after=50)
    if change is None:
        notes_file.write_text(notes_file.read_text().replace('"10"', '"xx"'))
    assert job(**change or {}) == Summary(100, 2, resumed=0)
    assert notes_file.with_name("out.jsonl").read_bytes().count(b"\n") == 100


def test_an_output_that_excel_holds_open_costs_no_work(job, tmp_path):
    def refuse(results, path):
        raise PermissionError(13, "Permission denied")

    with pytest.raises(InputError, match="close it and run again"):
        job("out.csv", convert=refuse)
    assert job("out.csv", convert=lambda results, path: path.write_text(str(len(list(results))))).resumed == 100
    assert (tmp_path / "out.csv").read_text() == "100"


@pytest.mark.parametrize("method", ["default", "spawn"])
def test_a_live_run_is_left_alone_and_a_killed_one_leaves_no_worker_and_resumes(job, counting, notes_file, method):
    output, part = notes_file.with_name("out.jsonl"), notes_file.with_name("out.jsonl.part")
    with subprocess.Popen([sys.executable, counting.__file__, notes_file, output, method]) as first:
        try:
            until(lambda: part.exists() and part.read_bytes().count(b"\n") == 60)
            workers = psutil.Process(first.pid).children(recursive=True)
            with pytest.raises(BatchError, match="another run"):
                job()
        finally:
            first.kill()
    assert len(workers) >= 2
    until(lambda: not any(map(is_alive, workers)))
    assert job() == Summary(100, 2, resumed=60)
    job("alone.jsonl")
    assert output.read_bytes() == output.with_name("alone.jsonl").read_bytes()
