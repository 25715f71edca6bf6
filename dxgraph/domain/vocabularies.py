"""What keeps the diagnostic network and TCM apart, although a finding such as 腹痛 is one node in both.

Each source belongs to one vocabulary. A scope takes the nodes, aliases and edges that a source of its vocabulary, or
the user, supplies. On the labels that both use, TCM's properties carry a prefix.
"""

from dxgraph.domain.facts import Properties, Vocabulary

TCM_PREFIX = "tcm_"


def properties_in(vocabulary: Vocabulary, properties: Properties, shared: bool) -> Properties:
    """A node's properties as one vocabulary sees them. `shared` says that the other vocabulary defines it too."""
    plain = {name: value for name, value in properties.items() if not name.startswith(TCM_PREFIX)}
    if vocabulary == "network":
        return plain
    own = {name.removeprefix(TCM_PREFIX): value for name, value in properties.items() if name not in plain}
    return own if shared else plain | own
