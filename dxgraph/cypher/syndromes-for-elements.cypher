// The TCM syndromes that have all of these elements
// 含有这些证素的证候
WITH ['脾', '湿'] AS elements // :Element
MATCH (s:Syndrome)
WITH s, elements, COLLECT { MATCH (s)-[:HAS_ELEMENT]->(e:Element) RETURN DISTINCT e.name AS name ORDER BY name } AS has
WHERE all(element IN elements WHERE element IN has)
RETURN s.name AS syndrome, has AS elements
ORDER BY size(has), syndrome
