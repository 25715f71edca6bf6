"""The user's own division into training and test records."""

import warnings
from collections.abc import Sequence

import numpy as np

from dxgraph.domain.records import Record
from dxgraph.errors import InputError, InputWarning
from dxgraph.metrics.folds import Fold

_PARTS = {
    **dict.fromkeys(("train", "training", "训练", "训练集"), False),
    **dict.fromkeys(("dev", "val", "valid", "validation", "验证", "验证集"), False),
    **dict.fromkeys(("test", "testing", "测试", "测试集"), True),
}


def marked_for_test(records: Sequence[Record], column: str) -> list[Record]:
    for record in records:
        if record.note.kept[column].lower() not in _PARTS:
            raise InputError(f"Record {record.note.id}: `{column}` must say train, dev or test.")
    return [record for record in records if _PARTS[record.note.kept[column].lower()]]


def own_split(records: Sequence[Record], is_test: Sequence[bool]) -> Fold:
    """A patient on both sides is tested, and left out of training."""
    test = [row for row, tested in enumerate(is_test) if tested]
    patients, texts = {records[row].patient for row in test}, {records[row].note.text for row in test}
    training = [row for row, r in enumerate(records) if r.patient not in patients and r.note.text not in texts]
    if not test or not training:
        raise InputError("The split leaves no test records, or no other patients to train on.")
    if shared := len(records) - len(test) - len(training):
        message = f"{shared:,} training record(s) share a patient or their text with the test part, and were left out."
        warnings.warn(message, InputWarning, stacklevel=2)
    return np.array(training), np.array(test)
