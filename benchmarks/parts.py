"""A fixed third of each data file is sealed: it is scored, but its records and errors are never read."""

import zlib


def is_sealed(key: str) -> bool:
    return zlib.crc32(key.encode()) % 3 == 0


def parts_of(records) -> dict[str, set[str]]:
    ids = {record.note.id for record in records}
    sealed = set(filter(is_sealed, ids))
    return {"open": ids - sealed, "sealed": sealed, "all": ids}
