// The 10 saved cases that share most present findings with one
// 表现最相近的已保存病例
WITH '例2' AS id // a case's id or key
WITH trim(toString(id)) AS given
OPTIONAL MATCH (c:SavedCase) WHERE given IN [c.id, c.key]
OPTIONAL MATCH (c)-[:SAVED_FINDING {status: 'present'}]->(finding)<-[:SAVED_FINDING {status: 'present'}]-(other:SavedCase)
WHERE other <> c
WITH * WHERE c IS NULL OR other IS NOT NULL ORDER BY finding.name
WITH given, other, collect(DISTINCT finding.name) AS shared
RETURN coalesce(other.id, '× 未找到 Not found: ' + given) AS id, other.key AS key, shared,
       COLLECT { MATCH (other)-[:SAVED_RESULT]->(d {selected: true}) RETURN d.name ORDER BY d.rank } AS selected
ORDER BY size(shared) DESC, id LIMIT 10
