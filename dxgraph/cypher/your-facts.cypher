// The relationships that you added yourself
// 你自己添加的知识
WITH '' AS text // part of a name at either end, or empty for all
MATCH (a:Disease|Finding|Syndrome|Element|Examination|Indicator|Term|Alias)-[fact]->(b)
WHERE fact.source IS NULL AND NOT type(fact) STARTS WITH 'SAVED_' AND (a.name CONTAINS text OR b.name CONTAINS text)
RETURN a.name AS start, type(fact) AS relation, b.name AS end, properties(fact) AS properties
ORDER BY start, relation, end
