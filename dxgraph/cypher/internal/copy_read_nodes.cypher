UNWIND range($first, $last) AS id
MATCH (node) WHERE id(node) = id
RETURN collect([id, labels(node), properties(node)]) AS rows
