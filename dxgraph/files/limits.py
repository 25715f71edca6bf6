"""The largest input that is read. docs/files.md states each."""

NOTE_CHARACTERS = 100_000
CELL_CHARACTERS = 1_000_000
LINE_CHARACTERS = 4_000_000
JSON_DEPTH = 32
# JSON documents and workbooks are read whole. The other formats stream, and may be of any size.
JSON_MEGABYTES = 100
WORKBOOK_MEGABYTES = 100
UNPACKED_MEGABYTES = 500
SHEET_CELLS = 30_000_000
