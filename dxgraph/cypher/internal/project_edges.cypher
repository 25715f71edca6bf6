UNWIND range(0, size($starts) - 1) AS i
WITH gds.graph.project($name, $starts[i], $ends[i], {relationshipProperties: {weight: $weights[i]}}) AS projection
RETURN projection.nodeCount AS nodes
