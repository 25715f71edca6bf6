// The 10 saved cases that share most present findings with one
// 表现最相近的已保存病例
WITH '例2' AS id // a case's id or key
MATCH (c:SavedCase)-[:SAVED_FINDING {status: 'present'}]->(finding)<-[:SAVED_FINDING {status: 'present'}]-(other:SavedCase)
WHERE id IN [c.id, c.key] AND other <> c
WITH other, finding ORDER BY finding.name
WITH other, collect(DISTINCT finding.name) AS shared
RETURN other.id AS id, other.key AS key, shared,
       COLLECT { MATCH (other)-[:SAVED_RESULT]->(d {selected: true}) RETURN d.name ORDER BY d.rank } AS selected
ORDER BY size(shared) DESC, id LIMIT 10
