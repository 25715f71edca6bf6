// The user's own relationships that touch a scope, and that reading the scope passes over.
MATCH ()-[edge:<<types>>]->()
WHERE edge.source IS NULL
// Collecting keeps the planner from looking at the ends of every loaded edge.
WITH collect(edge) AS drawn
UNWIND drawn AS edge
WITH edge, startNode(edge) AS start, endNode(edge) AS end
WHERE (start:<<labels>> OR end:<<labels>>)
  AND (type(edge) IN $known OR start:<<concepts>> AND end:<<concepts>>)
  AND NOT (end:<<labels>> AND (start:<<labels>> AND type(edge) IN $read OR start:Alias AND type(edge) = 'NAMES'))
RETURN id(edge) AS id, type(edge) AS type, properties(edge) AS properties,
       [node IN [start, end] | [id(node), labels(node), node {.name, .key}]] AS ends
ORDER BY id
