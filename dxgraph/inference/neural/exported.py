"""A network as an ONNX file with 8-bit weights, which a processor runs several times faster, and without torch."""

import logging
import os
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

if TYPE_CHECKING:
    import torch

# One text's tokens give the network's output for that text.
Run = Callable[[list[int]], np.ndarray]

EXPORT_MODULES = ("onnx", "onnxscript", "onnxruntime")

# ONNX Runtime reports its use to Microsoft, unless this is set before it starts.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")


def export_int8(network: "torch.nn.Module", path: Path) -> None:
    """`network` is on the processor, and takes one argument: `tokens`, of shape [1, length]."""
    import torch
    from onnxruntime.quantization import quantize_dynamic

    example = torch.ones((1, 9), dtype=torch.int64)
    with quietly():
        lengths = {"tokens": {1: torch.export.Dim.DYNAMIC}}
        program = torch.onnx.export(network, (example,), input_names=["tokens"], dynamic_shapes=lengths, verbose=False)
        assert program is not None
        model = program.model_proto
        for node in model.graph.node:
            node.ClearField("metadata_props")  # stack traces, with this machine's paths
        # With the full range, sums overflow on processors that lack VNNI.
        quantize_dynamic(model, path, op_types_to_quantize=["MatMul"], per_channel=True, reduce_range=True)


def load_int8(path: Path) -> Run:
    """Texts run one at a time: activations are scaled by their range, which in a batch the other texts would shift.

    A call uses one core and releases the interpreter, so threads can share the result.
    """
    session = open_session(path)
    return lambda tokens: session.run(None, {"tokens": np.array([tokens], dtype=np.int64)})[0][0]


def open_session(network: Path | bytes) -> Any:
    import onnxruntime

    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    options.log_severity_level = 3
    return onnxruntime.InferenceSession(network, options, providers=["CPUExecutionProvider"])


@contextmanager
def quietly() -> Iterator[None]:
    """The exporter and the quantiser both give advice that is meant for us, and not for the user."""
    disabled, handlers = logging.root.manager.disable, logging.root.handlers[:]
    logging.disable(logging.WARNING)
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    finally:
        logging.disable(disabled)
        logging.root.handlers[:] = handlers
