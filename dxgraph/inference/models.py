"""A trained model on disk: a folder of arrays and a manifest that describes them. Never a pickle."""

import hashlib
import os
import shutil
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import msgspec
import numpy as np

from dxgraph.errors import InputError, ModelError
from dxgraph.files.output import writing
from dxgraph.files.scratch import scratch_folder

FORMAT = 2
MANIFEST = "manifest.json"
Folder = str | os.PathLike[str]

_SUFFIXES = (".safetensors", ".onnx", ".npz", ".npy", ".json", ".txt", ".csv", ".tsv")
_LEFT_BY_FILE_BROWSERS = {".DS_Store", "Thumbs.db", "desktop.ini"}


class Manifest(msgspec.Struct, frozen=True):
    """`data` is the training data's fingerprint, and `files` holds each file's SHA-256."""

    dxgraph_format: int
    task: str
    settings: dict[str, Any]
    data: str
    scores: dict[str, Any]
    files: dict[str, str]


class _Version(msgspec.Struct):
    dxgraph_format: int


@dataclass(frozen=True)
class Model:
    """A folder whose files matched its manifest when it was opened. It is small, so it can be sent to a worker."""

    folder: Path
    manifest: Manifest

    @property
    def fingerprint(self) -> str:
        """It depends on the task, the settings and the files, and not on where they are."""
        return fingerprint_of([self.manifest.task, self.manifest.settings, self.manifest.files])

    def file(self, name: str) -> Path:
        if name not in self.manifest.files:
            raise _damaged(self.folder, f"its manifest lists no {name}")
        return self.folder / name

    def arrays(self, name: str = "arrays.npz") -> dict[str, np.ndarray]:
        try:
            with np.load(self.file(name), allow_pickle=False) as stored:
                return dict(stored)
        except ValueError as error:
            raise _damaged(self.folder, f"{name} does not hold plain arrays") from error

    def document(self, name: str, shape: Any = Any) -> Any:
        """A JSON file, checked against `shape`: any type that msgspec knows."""
        try:
            return msgspec.json.decode(self.file(name).read_bytes(), type=shape)
        except msgspec.DecodeError as error:
            raise _damaged(self.folder, f"{name}: {error}") from error

    def settings(self, shape: Any) -> Any:
        """The settings as the dataclass or struct that they were saved from."""
        try:
            return msgspec.convert(self.manifest.settings, shape)
        except msgspec.ValidationError as error:
            raise _damaged(self.folder, f"its settings: {error}") from error


def fingerprint_of(values: Iterable[Any]) -> str:
    """A short hash of plain values, structs, dataclasses and arrays, in order."""
    digest = hashlib.sha256()
    for value in values:
        digest.update(_json(value) + b"\n")
    return digest.hexdigest()[:16]


def open_model(folder: Folder, *tasks: str) -> Model:
    """The model in a folder, if it is whole, and was trained for one of `tasks` (or for any, with none named)."""
    path = Path(folder)
    manifest = _read_manifest(path)
    if tasks and manifest.task not in tasks:
        raise ModelError(
            f"{path}: this is a model for `{manifest.task}`, and this command uses only "
            f"{' or '.join(f'`{task}`' for task in tasks)} models."
        )
    for name, digest in manifest.files.items():
        if Path(name).name != name or not (path / name).is_file():
            raise _damaged(path, f"{name} is missing")
        if _digest(path / name) != digest:
            raise _damaged(path, f"{name} has changed or is cut short")
    return Model(path.resolve(), manifest)


def models_by_task(folders: Iterable[Folder] | Folder, usable: Collection[str]) -> dict[str, Model]:
    """Sorts repeated `--model` folders. A task that the command cannot use, or that comes twice, is refused."""
    models: dict[str, Model] = {}
    for folder in [folders] if isinstance(folders, str | os.PathLike) else folders:
        model = open_model(folder, *usable)
        other = models.setdefault(model.manifest.task, model)
        if other.fingerprint != model.fingerprint:
            raise ModelError(f"{other.folder} and {model.folder} are both `{model.manifest.task}` models. Name one.")
    return models


def check_destination(folder: Folder) -> None:
    """Refuses, before any training, a folder that cannot be written or that holds anything but a model."""
    path = Path(folder)
    if path.exists():
        if not path.is_dir():
            raise InputError(f"{path}: this is a file. Name a folder for the model.")
        if Path.cwd().is_relative_to(path.resolve()):
            raise InputError(f"{path}: the working folder cannot be replaced by a model. Name a new folder.")
        others = {entry.name for entry in path.iterdir()} - _LEFT_BY_FILE_BROWSERS
        try:
            others -= {MANIFEST, *_read_manifest(path).files}
        except ModelError as error:
            if others:
                raise InputError(f"{path}: it is not empty, and holds no model to replace. Name another.") from error
        if others:
            raise InputError(f"{path}: {min(others)} is no part of the model there, and would be lost. Name another.")
    with writing(path), TemporaryDirectory(prefix=".dxgraph-", dir=next(filter(Path.exists, path.resolve().parents))):
        pass


@contextmanager
def saving(folder: Folder, task: str, *, settings: Any, data: str, scores: Any) -> Iterator[Path]:
    """An empty folder to write files into. If the block ends well, it gains a manifest and becomes `folder`.

    `scores` is read at the end, so the block can score the very files that it wrote, and fill it in.
    """
    check_destination(folder)
    path = Path(folder).resolve()
    with writing(path):
        path.parent.mkdir(parents=True, exist_ok=True)
        with scratch_folder(path) as scratch:
            (draft := scratch / "new").mkdir()
            yield draft
            files = sorted(draft.iterdir())
            if unknown := [file.name for file in files if file.suffix not in _SUFFIXES]:
                raise ModelError(f"A model holds only {', '.join(_SUFFIXES)} files, not {unknown[0]}.")
            manifest = Manifest(FORMAT, task, settings, data, scores, {file.name: _digest(file) for file in files})
            (draft / MANIFEST).write_bytes(msgspec.json.format(_json(manifest, order=None)) + b"\n")
            _swap(draft, path, scratch / "old")


def save_model(
    folder: Folder,
    task: str,
    *,
    settings: Any,
    data: str,
    scores: Any,
    arrays: Mapping[str, Any] | None = None,
    documents: Mapping[str, Any] | None = None,
) -> Model:
    """Saves `arrays` as arrays.npz, and each of `documents` as JSON under its file name."""
    with saving(folder, task, settings=settings, data=data, scores=scores) as draft:
        if arrays:
            np.savez_compressed(draft / "arrays.npz", allow_pickle=False, **arrays)
        for name, document in (documents or {}).items():
            (draft / name).write_bytes(_json(document, order=None))
    return open_model(folder)


def _swap(draft: Path, path: Path, aside: Path) -> None:
    for file in draft.iterdir():
        with file.open("rb+") as written:
            os.fsync(written.fileno())
    check_destination(path)
    try:
        # No system renames a folder over one that holds files.
        if path.exists():
            shutil.copymode(path, draft)
            path.rename(aside)
        draft.rename(path)
    finally:
        if aside.exists() and not path.exists():
            aside.rename(path)


def _read_manifest(folder: Path) -> Manifest:
    if not (folder / MANIFEST).is_file():
        cause = f"it has no {MANIFEST}, so it is not a model" if folder.is_dir() else "no such folder"
        raise ModelError(f"{folder}: {cause}. Name a folder that `dxgraph train` wrote.")
    content = (folder / MANIFEST).read_bytes()
    try:
        if (found := msgspec.json.decode(content, type=_Version).dxgraph_format) > FORMAT:
            raise ModelError(f"{folder}: its format is {found}, and this dxgraph reads {FORMAT}. Upgrade dxgraph.")
        return msgspec.json.decode(content, type=Manifest)
    except (msgspec.DecodeError, UnicodeError) as error:
        raise _damaged(folder, f"{MANIFEST}: {error}") from error


def _damaged(folder: Path, cause: str) -> ModelError:
    return ModelError(f"{folder}: the model is damaged ({cause}). Copy it again, or train into a new folder.")


def _digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _json(value: Any, order: Any = "deterministic") -> bytes:
    return msgspec.json.encode(value, enc_hook=lambda array: array.tolist(), order=order)
