import json
import shutil
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pytest

from dxgraph.errors import InputError, ModelError
from dxgraph.inference.models import check_destination, fingerprint_of, models_by_task, open_model, save_model, saving


@dataclass
class Knobs:
    depth: int = 3


def saved(folder, task="diabetes", weight=1.0):
    arrays, documents = {"weights": np.full(3, weight)}, {"terms.json": ["腹痛"]}
    scores = {"auc": np.float32(0.5)}
    return save_model(folder, task, settings=Knobs(), data="abc", scores=scores, arrays=arrays, documents=documents)


def edit_manifest(folder, **changes):
    path = folder / "manifest.json"
    path.write_text(json.dumps(json.loads(path.read_bytes()) | changes))


def test_a_model_comes_back_as_it_was_saved(tmp_path):
    saved(tmp_path / "新" / "模型")
    model = open_model(tmp_path / "新" / "模型", "diabetes")
    assert model.arrays()["weights"].tolist() == [1, 1, 1]
    assert model.document("terms.json", list[str]) == ["腹痛"]
    assert (model.settings(Knobs), model.manifest.data, model.manifest.scores) == (Knobs(), "abc", {"auc": 0.5})


def test_the_fingerprint_follows_the_content_and_not_the_place(tmp_path):
    first, same, other = saved(tmp_path / "a"), saved(tmp_path / "b"), saved(tmp_path / "c", weight=2.0)
    assert first.fingerprint == same.fingerprint != other.fingerprint
    assert fingerprint_of([{"a": 1, "b": 2}]) == fingerprint_of([{"b": 2, "a": 1}])
    assert fingerprint_of([1, 23]) != fingerprint_of([12, 3])


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (shutil.rmtree, "no such folder"),
        (lambda folder: (folder / "manifest.json").unlink(), "not a model"),
        (lambda folder: (folder / "manifest.json").write_text("{"), "damaged"),
        (lambda folder: (folder / "arrays.npz").unlink(), "arrays.npz is missing"),
        (lambda folder: (folder / "terms.json").write_text("[]"), "terms.json has changed"),
        (lambda folder: edit_manifest(folder, dxgraph_format=99, files=7), "Upgrade dxgraph"),
        (lambda folder: edit_manifest(folder, files={"../m/terms.json": ""}), "is missing"),
        (lambda folder: edit_manifest(folder, task="syndrome"), "for `syndrome`"),
    ],
)
def test_an_unusable_folder_is_named_with_its_cause(tmp_path, damage, message):
    damage(saved(tmp_path / "m").folder)
    with pytest.raises(ModelError, match=message):
        open_model(tmp_path / "m", "diabetes")


def test_a_model_replaces_a_model_and_nothing_else(tmp_path, monkeypatch):
    folder = saved(tmp_path / "m").folder
    assert saved(folder, weight=2.0).arrays()["weights"][0] == 2
    (folder / "notes.txt").write_text("mine")
    with pytest.raises(InputError, match=r"notes\.txt is no part"):
        saved(folder)
    with pytest.raises(InputError, match="is a file"):
        saved(folder / "notes.txt")
    (folder / "manifest.json").write_text('{"name": "a web app"}')
    with pytest.raises(InputError, match="holds no model"):
        saved(folder)
    assert (folder / "notes.txt").read_text() == "mine"
    (tmp_path / "here").mkdir()
    monkeypatch.chdir(tmp_path / "here")
    with pytest.raises(InputError, match="working folder"):
        check_destination(".")


def test_a_failed_save_leaves_the_old_model(tmp_path, monkeypatch):
    before = saved(tmp_path / "m")
    with (
        pytest.raises(ModelError, match=r"model\.pkl"),
        saving(before.folder, "x", settings={}, data="", scores={}) as d,
    ):
        (d / "model.pkl").touch()
    with pytest.raises(ValueError, match="allow_pickle"):
        save_model(before.folder, "x", settings={}, data="", scores={}, arrays={"a": np.array([{}])})
    rename = Path.rename

    def refuse_the_draft(source, target):
        if source.name == "new":
            raise PermissionError(13, "in use")
        return rename(source, target)

    monkeypatch.setattr(Path, "rename", refuse_the_draft)
    with pytest.raises(InputError, match="in use"):
        saved(before.folder, weight=2.0)
    assert open_model(before.folder) == before
    assert list(tmp_path.iterdir()) == [tmp_path / "m"]


def test_repeated_folders_are_sorted_by_task(tmp_path):
    a, b, c = (
        saved(tmp_path / "a", "diagnosis"),
        saved(tmp_path / "b", "extractor"),
        saved(tmp_path / "c", "extractor", 2),
    )
    usable = ("extractor", "diagnosis")
    assert models_by_task([a.folder, b.folder, b.folder], usable) == {"diagnosis": a, "extractor": b}
    assert models_by_task(str(a.folder), usable) == {"diagnosis": a}
    with pytest.raises(ModelError, match="both `extractor`"):
        models_by_task([b.folder, c.folder], usable)
    with pytest.raises(ModelError, match="uses only `extractor`"):
        models_by_task([a.folder], ["extractor"])
