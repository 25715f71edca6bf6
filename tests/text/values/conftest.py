import pytest

from dxgraph.domain.characters import fold
from dxgraph.domain.knowledge import Scope
from dxgraph.etl.assemble import knowledge_of
from dxgraph.text.patient import read_patient
from dxgraph.text.values.reader import ValueReader


@pytest.fixture(scope="package")
def lab_scope():
    return Scope(("Finding", "Indicator", "Range"), ("MEASURED_BY", "HAS_RANGE"))


@pytest.fixture(scope="package")
def lab_knowledge(whole_sources, lab_scope):
    return knowledge_of(whole_sources, lab_scope)


@pytest.fixture(scope="package")
def value_reader(lab_knowledge):
    return ValueReader(lab_knowledge)


@pytest.fixture(scope="package")
def values_in(value_reader):
    """A function from a note to its values."""
    return lambda text: value_reader.read(fold(text), *read_patient(fold(text)))
