"""A fixed third of each data file is sealed: it is scored, but its records and errors are never read."""

import zlib


def parts_of(records) -> dict[str, set[str]]:
    ids = {record.note.id for record in records}
    sealed = {key for key in ids if zlib.crc32(key.encode()) % 3 == 0}
    return {"open": ids - sealed, "sealed": sealed, "all": ids}
