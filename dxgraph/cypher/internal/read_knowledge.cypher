// One row. Edges with equal properties travel as lists of integers, which is far quicker than a map for each.
CALL () {
  MATCH (source:Source)
  RETURN collect(source {.name, .tier, .bundled, .vocabulary}) AS sources
}
CALL () {
  MATCH (node:<<labels>>)
  WITH [label IN labels(node) WHERE label IN $labels] AS labels,
       collect(id(node)) AS ids,
       // No predictor reads a description, and a crawl's are megabytes.
       collect(CASE WHEN node.description IS NULL THEN properties(node) ELSE node {.*, description: null} END)
         AS properties
  RETURN collect({labels: labels, ids: ids, properties: properties}) AS nodes
}
CALL () {
  MATCH (start:<<labels>>)-[edge:<<types>>]->(end)
  WITH type(edge) AS type, properties(edge) AS properties,
       collect(id(edge)) AS ids, collect(id(start)) AS starts, collect(id(end)) AS ends
  RETURN collect({type: type, properties: properties, ids: ids, starts: starts, ends: ends}) AS edges
}
CALL () {
  MATCH (alias:Alias)-[names:NAMES]->(node:<<labels>>)
  WITH names.source AS source, collect(coalesce(alias.name, '')) AS texts, collect(id(node)) AS ids
  RETURN collect({source: source, texts: texts, ids: ids}) AS aliases
}
RETURN sources, nodes, edges, aliases
