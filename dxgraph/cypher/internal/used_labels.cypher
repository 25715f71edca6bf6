MATCH (node:<<labels>>)
UNWIND labels(node) AS label
RETURN collect(DISTINCT label) AS labels
