"""A fitted network into a model's files, and its full-precision weights back out."""

from pathlib import Path

import msgspec
import numpy as np
import torch
from safetensors.torch import load_file, save

from dxgraph.inference.extractor.fitting import Fitted
from dxgraph.inference.extractor.network import Network
from dxgraph.inference.extractor.settings import ExtractorSettings
from dxgraph.inference.extractor.tagger import DESCRIPTION, EXPORTED, WEIGHTS, Description
from dxgraph.inference.models import Model
from dxgraph.inference.neural.encoder import blank_encoder, describe
from dxgraph.inference.neural.exported import Run, export_int8


def write_files(fitted: Fitted, settings: ExtractorSettings, folder: Path) -> Description:
    network = fitted.network.cpu().eval()
    first, moves, last = (scores.tolist() for scores in network.transitions())
    description = Description(
        fitted.labels,
        settings.window,
        settings.lstm_size,
        (first, moves, last),
        describe(network.encoder),
        fitted.alphabet,
    )
    (folder / DESCRIPTION).write_bytes(msgspec.json.encode(description))
    (folder / WEIGHTS).write_bytes(save({name: value.clone() for name, value in network.state_dict().items()}))
    export_int8(network, folder / EXPORTED)
    return description


def load_network(model: Model) -> Network:
    description = model.document(DESCRIPTION, Description)
    network = Network(blank_encoder(description.encoder), len(description.labels), description.lstm_size)
    network.load_state_dict(load_file(model.file(WEIGHTS)))
    return network.eval()


def load_float32(model: Model, device: str) -> Run:
    network = load_network(model).to(device)

    @torch.inference_mode()
    def run(tokens: list[int]) -> np.ndarray:
        return network(torch.tensor([tokens], device=device))[0].cpu().numpy()

    return run
