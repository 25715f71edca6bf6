// NodeRank as published for one patient, in plain Cypher
// 用纯 Cypher 为一位患者计算 NodeRank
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
WITH damping, finding, sum(weight) AS total, collect([disease, weight]) AS votes
UNWIND votes AS vote
// Every node is a source and no edge leaves a disease, so one step of PageRank is exact.
WITH damping, vote[0] AS disease, sum(vote[1] / total) AS support, collect(finding.name) AS findings
RETURN disease.name AS disease, round((1 - damping) * (1 + damping * support), 6) AS score, findings
ORDER BY score DESC, disease LIMIT 10
