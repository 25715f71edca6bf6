CALL () {
  MATCH (node:<<labels>>)
  RETURN collect([id(node), labels(node), properties(node), COUNT { (node)--(other WHERE NOT other:<<labels>>) }]) AS nodes
}
CALL () {
  MATCH (start:<<labels>>)-[edge]->(end:<<labels>>)
  WITH type(edge) AS type, properties(edge) AS properties,
       collect(id(edge)) AS ids, collect(id(start)) AS starts, collect(id(end)) AS ends
  RETURN collect({type: type, properties: properties, ids: ids, starts: starts, ends: ends}) AS edges
}
CALL () {
  MATCH (source:Source) WHERE source.rows IS NOT NULL
  WITH source ORDER BY source.name
  RETURN collect(source {.*, baseline: null}) AS sources
}
RETURN nodes, edges, sources
