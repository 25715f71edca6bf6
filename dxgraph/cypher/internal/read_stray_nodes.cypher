// Nodes that have one of these labels, and none of ours.
MATCH (node:<<labels>>)
WHERE none(label IN labels(node) WHERE label IN $ours)
RETURN id(node) AS id, labels(node) AS labels, node {.name, .key} AS properties
ORDER BY id
