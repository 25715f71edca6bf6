"""What can go wrong, named for the user's situation. Each message says how to put it right."""


class DxGraphError(Exception):
    """The root of every error that dxgraph raises on purpose."""


class InputError(DxGraphError):
    """A file, row or argument that cannot be used. The message names the file, the row and the cause."""


class ServerError(DxGraphError):
    """Neo4j cannot be fetched, started, reached or used."""


class ModelError(DxGraphError):
    """A model folder that is missing, damaged, too new or made for another task."""


class KnowledgeWarning(UserWarning):
    """A mistake in the graph. The message says what counts meanwhile, and how to mend it."""


class InputWarning(UserWarning):
    """Something in a file that was read all the same, and that its owner should know: a repeated id, say."""


class TracesWarning(UserWarning):
    """Cases were deleted on a server whose files dxgraph cannot reach, and their bytes may still be there."""


class BatchError(DxGraphError):
    """A batch that cannot start or go on: its output is in use, a worker died or the cluster is out of reach."""
