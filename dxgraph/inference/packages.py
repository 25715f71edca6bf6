"""Packages that a plain install lacks on some systems, since they have no wheel there (see pyproject.toml)."""

from importlib.util import find_spec

from dxgraph.errors import DxGraphError


def require_gensim() -> None:
    if find_spec("gensim") is None:
        raise DxGraphError(
            "Training topics needs gensim: pip install gensim. Where that finds no wheel, as on Python 3.14, "
            "install dxgraph under Python 3.13 and train there. The model then runs anywhere."
        )


def require_onnxruntime() -> None:
    if find_spec("onnxruntime") is None:
        raise DxGraphError(
            "This model needs ONNX Runtime: pip install onnxruntime. Where that finds no wheel, as on Python 3.14 "
            "with an Intel Mac or macOS 13, install dxgraph under Python 3.13."
        )
