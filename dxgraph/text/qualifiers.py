"""What a note says about a mention, as bit flags: a note has hundreds of mentions, and the reader sets the pace."""

from dxgraph.domain.notes import Status

NEGATED = 1
DOUBTED = 2
PAST = 4
FAMILY = 8
ADVISED = 16  # advice, a warning or a condition: 如出现黑便
OPINION = 32  # part of a referring or admitting diagnosis
EXAMINED = 64  # reported by an examination
COMPLAINT = 128  # in the chief complaint
YEARS_AGO = 256  # puts a disease or a result in the past, but not a symptom that began then

# (start, end, place in Knowledge.concepts, flags, cue)
Hit = tuple[int, int, int, int, str]


def status_of(flags: int) -> Status:
    if flags & NEGATED:
        return "absent"
    if flags & FAMILY:
        return "family"
    if flags & (DOUBTED | ADVISED | OPINION):
        return "possible"
    return "history" if flags & PAST else "present"
