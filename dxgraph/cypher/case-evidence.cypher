// The evidence for and against each diagnosis of a saved case
// 一个已保存病例的证据
WITH '例1' AS id // a case's id or key
MATCH (c:SavedCase)-[:SAVED_RESULT]->(d:SavedDiagnosis)<-[evidence:SAVED_FOR|SAVED_AGAINST]-(finding)
WHERE id IN [c.id, c.key]
RETURN c.key AS key, d.rank AS rank, d.name AS diagnosis, finding.name AS finding,
       CASE type(evidence) WHEN 'SAVED_FOR' THEN 'for' ELSE 'against' END AS side, evidence.basis AS basis,
       evidence.share AS share
ORDER BY key, rank, side DESC, share DESC, finding
