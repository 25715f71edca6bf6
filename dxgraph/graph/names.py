"""Finding concepts by the names that people and results give them."""

from collections.abc import Collection

from dxgraph.domain.characters import key_of
from dxgraph.errors import InputError
from dxgraph.graph.connection import Reader
from dxgraph.graph.queries import query

# A label and a concept's present name.
Named = tuple[str, str]
_SUGGESTED = 5


def find_concept(reader: Reader, text: str, labels: Collection[str]) -> Named:
    """The concept of that name, or else of that key, or else the one that an alias names. Earlier labels win a tie."""
    cypher = query("internal/find_concept", labels=labels)
    found = reader.read(cypher, text=text.strip(), key=key_of(text), labels=list(labels))
    names = list(dict.fromkeys(row["name"] for row in found if row["rank"] == found[0]["rank"]))
    if len(names) == 1:
        return min((row["label"] for row in found if row["name"] == names[0]), key=list(labels).index), names[0]
    if names:
        raise InputError(f"{text!r} is an alias of {'、'.join(names)}. Give one of those names.")
    from rapidfuzz import fuzz, process

    known = sorted({name for _, name in ids_by_name(reader, labels)})
    near = [name for name, *_ in process.extract(text, known, scorer=fuzz.ratio, limit=_SUGGESTED, score_cutoff=60)]
    hint = f"Did you mean {'、'.join(near)}?" if near else "`dxgraph query search -p text=...` finds part of a name."
    raise InputError(f"The graph has no {' or '.join(labels)} named {text!r}. {hint}")


def ids_by_name(reader: Reader, labels: Collection[str]) -> dict[Named, int]:
    """Neo4j's id of each concept. It holds only until a node is deleted, so a query must check the name again."""
    groups = reader.read(query("internal/read_names", labels=labels), labels=list(labels))
    return {(group["label"], name): number for group in groups for name, number in group["nodes"]}
