// The same ranking from GDS: project the patient's subnetwork, run PageRank and drop the projection
// 用 GDS 的 PageRank 计算同一排序
WITH ['转移性右下腹痛', '麦氏点压痛', '恶心', '发热'] AS findings, // :Finding
     0.85 AS damping // PageRank's damping factor
MATCH (finding:Finding)-[fact:INDICATES]->(disease:Disease)
WHERE finding.name IN findings AND coalesce(fact.when, 'present') = 'present' AND coalesce(finding.kind, '') <> 'history'
OPTIONAL MATCH (source:Source {name: fact.source})
// Parallel facts count once: yours, then your files', then the bundled ones. Crawls are left out.
WITH * ORDER BY source IS NOT NULL, source.bundled, source.name WHERE coalesce(source.tier, '') <> 'reference'
WITH damping, finding, disease, head(collect(fact.grade)) AS grade
WITH *, {unrated: 1.0, occasional: 1.0, common: 3.0, hallmark: 3.0, exam: 7.0, confirms: 7.0}[grade] AS weight
WHERE weight IS NOT NULL
WITH damping, 'dxgraph-' + replace(randomUUID(), '-', '') AS name, collect([finding, disease, weight]) AS edges
UNWIND edges AS edge
WITH damping, gds.graph.project(name, edge[0], edge[1], {relationshipProperties: {weight: edge[2]}}) AS projection
CALL gds.pageRank.stream(projection.graphName, {relationshipWeightProperty: 'weight', dampingFactor: damping})
YIELD nodeId, score
WITH projection, collect([gds.util.asNode(nodeId), score]) AS ranks
CALL gds.graph.drop(projection.graphName) YIELD graphName
UNWIND ranks AS rank
WITH rank[0] AS node, rank[1] AS score WHERE node:Disease
RETURN node.name AS disease, round(score, 6) AS score
ORDER BY score DESC, disease LIMIT 10
