"""A saved TH-SAC model, run by ONNX Runtime."""

import shutil
from functools import cached_property
from pathlib import Path
from typing import Any

import msgspec
import numpy as np

from dxgraph.domain.knowledge import Knowledge
from dxgraph.inference.diabetes.calibration import Calibration, Format1Calibration, calibrate, measured
from dxgraph.inference.diabetes.cohort import Cohort
from dxgraph.inference.diabetes.encoding import Scales, visible
from dxgraph.inference.diabetes.settings import DiabetesSettings
from dxgraph.inference.models import Folder, Model, fingerprint_of, open_model, saving
from dxgraph.inference.neural.exported import open_session
from dxgraph.inference.packages import require_onnxruntime
from dxgraph.metrics.binary import calibration_error

TASK = "diabetes"
BUNDLED = Path(__file__).parent / "nhanes"
NETWORK, SCALES, RANGES, CALIBRATION = "model.onnx", "scales.json", "ranges.json", "calibration.json"
# Few enough that a layer's output stays in the processor's cache.
_ROWS_AT_ONCE = 256


class StoredModel:
    """With no folder, the bundled model."""

    def __init__(self, folder: Folder | None = None) -> None:
        require_onnxruntime()
        self.model = open_model(folder or BUNDLED, TASK)
        self.settings: DiabetesSettings = self.model.settings(DiabetesSettings)
        self.scales: Scales = self.model.document(SCALES, Scales)
        self.ranges: Knowledge = self.model.document(RANGES, Knowledge)
        self.calibration = _calibration_of(self.model)

    def __reduce__(self) -> tuple[Any, ...]:
        # A cluster's worker cannot open the folder, so the network travels with the rest.
        state = {name: value for name, value in vars(self).items() if name != "_session"}
        return object.__new__, (StoredModel,), state | {"_network": self._network}

    def scores(self, people: np.ndarray) -> np.ndarray:
        """Logits, before calibration."""
        return self._run("score", people)

    def attention(self, people: np.ndarray) -> np.ndarray:
        """(people, inputs, inputs): how much each input's row draws on each other's."""
        return self._run("attention", people)

    def _run(self, output: str, people: np.ndarray) -> np.ndarray:
        parts = self.scales.encode(visible(people, self.settings), self.settings.magnitudes)._asdict()
        chunks = (
            {name: part[start : start + _ROWS_AT_ONCE] for name, part in parts.items()}
            for start in range(0, len(people), _ROWS_AT_ONCE)
        )
        return np.concatenate([self._session.run([output], chunk)[0] for chunk in chunks])

    @cached_property
    def _network(self) -> bytes:
        return self.model.file(NETWORK).read_bytes()

    @cached_property
    def _session(self) -> Any:
        return open_session(self._network)


def _calibration_of(model: Model) -> Calibration:
    if model.manifest.dxgraph_format == 1:
        return model.document(CALIBRATION, Format1Calibration).migrated(model.manifest.scores["calibration_cases"])
    return model.document(CALIBRATION, Calibration)


def write_documents(draft: Path, documents: dict[str, Any]) -> None:
    for name, document in documents.items():
        (draft / name).write_bytes(msgspec.json.encode(document))


def recalibrate(base: StoredModel, cohort: Cohort, condition: str, out: Folder) -> Model:
    """A copy of `base` whose curve and thresholds fit `cohort`. The network, and so the order of people, stays."""
    calibration = calibrate(base.scores, cohort, condition)
    before = calibration_error(cohort.labels, base.calibration.curve(base.scores(cohort.people)))
    scores = measured(base.scores, calibration, cohort) | {"calibration_error_before": round(before, 4)}
    data = fingerprint_of([cohort.people, cohort.labels])
    with saving(out, TASK, settings=base.settings, data=data, scores=scores) as draft:
        for name in (NETWORK, SCALES, RANGES):
            shutil.copyfile(base.model.file(name), draft / name)
        write_documents(draft, {CALIBRATION: calibration})
    return open_model(out)
