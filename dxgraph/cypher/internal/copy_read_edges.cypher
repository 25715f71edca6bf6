UNWIND range($first, $last) AS id
MATCH (start)-[edge]->(end) WHERE id(edge) = id
RETURN collect([id(start), id(end), type(edge), properties(edge)]) AS rows
