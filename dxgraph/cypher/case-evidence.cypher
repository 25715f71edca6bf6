// The evidence for and against each diagnosis of a saved case
// 一个已保存病例的证据
WITH '例1' AS id // a case's id or key
WITH trim(toString(id)) AS id
OPTIONAL MATCH (c:SavedCase) WHERE id IN [c.id, c.key]
OPTIONAL MATCH (c)-[:SAVED_RESULT]->(d:SavedDiagnosis)<-[evidence:SAVED_FOR|SAVED_AGAINST]-(finding)
WITH * WHERE c IS NULL OR evidence IS NOT NULL
RETURN coalesce(c.key, '× 未找到 Not found: ' + id) AS key, d.rank AS rank, d.name AS diagnosis, finding.name AS finding,
       CASE type(evidence) WHEN 'SAVED_FOR' THEN 'for' WHEN 'SAVED_AGAINST' THEN 'against' END AS side,
       evidence.basis AS basis, evidence.share AS share, d.selected AS selected
ORDER BY key, rank, side DESC, share DESC, finding
