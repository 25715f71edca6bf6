import numpy as np
import pandas
import pytest

from dxgraph.etl.assemble import knowledge_of
from dxgraph.etl.bundled import KNOWLEDGE
from dxgraph.etl.tables import read_source
from dxgraph.inference.diabetes.ranges import LABS
from dxgraph.labs.panel import PANEL


@pytest.fixture(scope="session")
def bundled_labs():
    return read_source([KNOWLEDGE / "labs"], "bundled-labs")


@pytest.fixture(scope="session")
def labs(bundled_labs):
    return knowledge_of([bundled_labs], LABS)


@pytest.fixture(scope="session")
def invented():
    """Makes people in SI units. `fatty_liver` follows BMI and ALT, and `diabetes` age and triglycerides."""

    def make(count, seed=0):
        random = np.random.default_rng(seed)
        sizes = {analyte.indicator: random.normal(size=count).clip(-3, 3) for analyte in PANEL}
        columns = {a.indicator: (a.typical * np.exp(0.6 * a.spread * sizes[a.indicator])).round(2) for a in PANEL}
        age = random.integers(20, 80, count)
        logits = {"diabetes": (age - 50) / 12 + sizes["甘油三酯"] - 2, "fatty_liver": 2 * (sizes["BMI"] + sizes["ALT"])}
        labels = {name: (random.logistic(size=count) < logit).astype(int) for name, logit in logits.items()}
        return pandas.DataFrame({"年龄": age, "性别": random.choice(["男", "女"], count), **columns, **labels})

    return make
