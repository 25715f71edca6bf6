// A saved case with its selected and first three diagnoses and their weightiest evidence, as a picture
// 一个已保存病例的诊断和主要证据（图）
WITH '例2' AS id // a case's id or key
WITH trim(toString(id)) AS id
OPTIONAL MATCH (c:SavedCase) WHERE id IN [c.id, c.key]
OPTIONAL MATCH path = (c)-[:SAVED_RESULT]->(d WHERE d.selected OR d.rank <= 3)<-[*0..1]-(:SavedDiagnosis|SavedClue)
RETURN coalesce(path, c, '× 未找到 Not found: ' + id) AS path
