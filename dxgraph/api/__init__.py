"""The public Python API: it opens the connection and wires the rest. `dxgraph` itself offers each name."""
