// Every fact between two entities, with the source that states it
// 一条知识来自哪里
WITH '麦氏点压痛' AS first, // :Disease|Finding|Syndrome|Element|Examination|Indicator|Term
     '急性阑尾炎' AS second // :Disease|Finding|Syndrome|Element|Examination|Indicator|Term
MATCH (:Disease|Finding|Syndrome|Element|Examination|Indicator|Term {name: first})-[fact]-({name: second})
WHERE NOT type(fact) STARTS WITH 'SAVED_'
OPTIONAL MATCH (source:Source {name: fact.source})
RETURN startNode(fact).name AS start, type(fact) AS relation, endNode(fact).name AS end, fact.grade AS grade,
       fact.when AS when, coalesce(fact.source, 'user') AS source, source.tier AS tier, source.version AS version
ORDER BY relation, source
