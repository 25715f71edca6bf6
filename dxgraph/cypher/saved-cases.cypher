// The saved cases, newest first, with their selected diagnoses
// 已保存的病例
WITH '' AS disease // part of a selected diagnosis, or empty for all
MATCH (c:SavedCase)
WITH c, disease, COLLECT { MATCH (c)-[:SAVED_RESULT]->(d {selected: true}) RETURN d.name ORDER BY d.rank } AS selected
WHERE disease = '' OR any(name IN selected WHERE name CONTAINS disease)
RETURN c.id AS id, c.key AS key, selected, toString(c.saved) AS saved, c.text IS NOT NULL AS has_text
ORDER BY c.saved DESC, id
