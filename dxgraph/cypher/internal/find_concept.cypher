CALL () {
  MATCH (node:<<labels>>) WHERE node.name = $text OR node.key = $key
  RETURN node, CASE node.name WHEN $text THEN 0 ELSE 1 END AS rank
  UNION
  MATCH (alias:Alias)-[names:NAMES]->(node:<<labels>>) WHERE alias.key = $key OR alias.name = $text
  RETURN node, CASE WHEN EXISTS { (:Source {name: names.source, tier: 'reference'}) } THEN 3 ELSE 2 END AS rank
}
WITH node, rank WHERE node.name IS :: STRING NOT NULL
RETURN head([label IN labels(node) WHERE label IN $labels]) AS label, node.name AS name, rank
ORDER BY rank, name
