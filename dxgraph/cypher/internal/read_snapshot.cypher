CALL () {
  MATCH (node:<<labels>>)
  // A saved case or analysis holds no node: one that stayed for its sake would change predictions.
  WITH node, COUNT { (node)--() } - COUNT { (node)-[:SAVED_FINDING|SAVED_FOR|SAVED_AGAINST|SAVED_AS|SAVED_ABOUT]-() }
             + size(labels(node)) - 1 AS holds
  UNWIND [label IN labels(node) WHERE label IN $labels] AS label
  WITH label, collect([id(node), properties(node), holds]) AS nodes
  RETURN collect({label: label, nodes: nodes}) AS nodes
}
CALL () {
  MATCH (start:<<labels>>)-[edge]->(end) WHERE edge.source IN $sources
  WITH type(edge) AS type, properties(edge) AS properties,
       collect(id(edge)) AS ids, collect(id(start)) AS starts, collect(id(end)) AS ends
  RETURN collect({type: type, properties: properties, ids: ids, starts: starts, ends: ends}) AS edges
}
CALL () {
  MATCH (alias:Alias)-[names:NAMES]->(node:<<labels>>)
  WHERE alias.name IS NOT NULL
  RETURN collect([alias.name, id(node), coalesce(names.source, '')]) AS namings
}
RETURN nodes, edges, namings
