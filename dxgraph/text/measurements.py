"""The former names of `text.values`."""

from dxgraph.text.values.reader import ValueReader as MeasurementReader
from dxgraph.text.values.value import Value as Reading

__all__ = ["MeasurementReader", "Reading"]
