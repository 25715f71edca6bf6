// The same ranking from GDS: project the patient's subnetwork, run PageRank and drop the projection
// 用 GDS 的 PageRank 计算同一排序
WITH ['转移性右下腹痛', '麦氏点压痛', '恶心', '发热'] AS findings, // :Finding
     0.85 AS damping // PageRank's damping factor
WITH *, [text IN findings | {text: text, labels: ['Finding']}] AS wanted
// Each name or alias becomes its node in `named`, or else `problem` says why not.
CALL (wanted) {
  UNWIND wanted AS item
  WITH item, toLower(replace(normalize(toString(item.text), NFKC), ' ', '')) AS key
  OPTIONAL CALL (item, key) {
    WITH COLLECT { MATCH (n:Disease|Finding|Indicator {key: key, name: item.text})
                   WHERE any(label IN labels(n) WHERE label IN item.labels) RETURN n } AS indexed
    UNWIND CASE WHEN indexed <> [] THEN indexed ELSE COLLECT {
      MATCH (n:Alias|Disease|Finding|Syndrome|Element|Examination|Indicator|Term)
      WHERE n.name = item.text OR key IN [n.key, toLower(toStringOrNull(n.name))] RETURN n } END AS word
    UNWIND [word] + [(word)-[:NAMES]->(meant) | meant] AS node
    WITH * WHERE any(label IN labels(node) WHERE label IN item.labels) ORDER BY NOT item.labels[0] IN labels(node), node.key
    RETURN node.name <> item.text AS inexact, node <> word AS by_alias, head(collect(node)) AS best,
           collect(DISTINCT node.name) AS names ORDER BY inexact, by_alias LIMIT 1 }
  WITH collect({node: best}) AS found, min(CASE
    WHEN best IS NULL AND item.optional IS NULL THEN '× 未找到 Not found: ' + coalesce(toString(item.text), 'null')
    WHEN size(names) > 1 THEN '× 有歧义 Ambiguous: ' + item.text + reduce(s = ' =', name IN names | s + ' ' + name) END) AS problem
  RETURN problem, [entry IN found WHERE problem IS NULL | entry.node] AS named
}
WITH problem, named, CASE WHEN toString(damping) =~ '.*[0-9] *' THEN toFloatOrNull(damping) END AS damping
WITH named, damping,
     coalesce(problem, CASE WHEN NOT coalesce(0 <= damping < 1, false) THEN '× 须为 0 到 1 之间的数字 `damping` must be a number from 0 to below 1' END) AS problem
OPTIONAL CALL (problem, named, damping) {
  UNWIND named AS finding
  MATCH (finding)-[fact:INDICATES]->(d:Disease)
  WHERE problem IS NULL AND coalesce(toLower(toStringOrNull(fact.when)), 'present') = 'present' AND coalesce(toLower(toStringOrNull(finding.kind)), '') <> 'history'
  OPTIONAL MATCH (source:Source {name: fact.source})
  // Parallel facts count once: yours, then your files', then the bundled ones. Crawls are left out.
  WITH * ORDER BY source IS NOT NULL, source.bundled, source.name WHERE coalesce(source.tier, '') <> 'reference'
  WITH finding, d, head(collect(fact.grade)) AS grade
  WITH *, {unrated: 1.0, occasional: 1.0, common: 3.0, hallmark: 3.0, exam: 7.0, confirms: 7.0}[toLower(toStringOrNull(grade))] AS weight
  WHERE weight IS NOT NULL
  WITH 'dxgraph-' + replace(randomUUID(), '-', '') AS name, collect([finding, d, weight]) AS edges
  UNWIND edges AS edge
  WITH gds.graph.project(name, edge[0], edge[1], {relationshipProperties: {weight: edge[2]}}) AS projection
  WHERE projection.graphName IS NOT NULL
  CALL gds.pageRank.stream(projection.graphName, {relationshipWeightProperty: 'weight', dampingFactor: damping})
  YIELD nodeId, score
  WITH projection, collect([gds.util.asNode(nodeId), score]) AS ranks
  CALL gds.graph.drop(projection.graphName) YIELD graphName
  UNWIND ranks AS rank
  WITH rank[0] AS node, rank[1] AS score WHERE node:Disease
  RETURN node, score
}
WITH * WHERE problem IS NOT NULL OR node IS NOT NULL
RETURN coalesce(problem, node.name) AS disease, round(score, 6) AS score
ORDER BY score DESC, disease LIMIT 10
