"""The names that `import dxgraph` offers. No module here imports a heavy library until it is called."""

from dxgraph.api.diagnosis import diagnose, diagnoser, extract, extractor
from dxgraph.api.extractor import evaluate_extractor, train_extractor
from dxgraph.api.knowledge import check, load, unload
from dxgraph.api.predicting import predict, predict_to_file, to_frame
from dxgraph.api.session import connect
from dxgraph.domain.notes import Note
from dxgraph.errors import DxGraphError, InputError, ModelError, ServerError
from dxgraph.inference.extractor.settings import ExtractorSettings
from dxgraph.inference.noderank.settings import Settings

__all__ = [
    "DxGraphError",
    "ExtractorSettings",
    "InputError",
    "ModelError",
    "Note",
    "ServerError",
    "Settings",
    "check",
    "connect",
    "diagnose",
    "diagnoser",
    "evaluate_extractor",
    "extract",
    "extractor",
    "load",
    "predict",
    "predict_to_file",
    "to_frame",
    "train_extractor",
    "unload",
]
