// Up to 10 shortest connections between two entities, as a picture
// 两个实体之间的最短路径（图）
WITH '饮酒' AS first, // :Disease|Finding|Syndrome|Element|Examination|Indicator
     '肝性脑病' AS second // :Disease|Finding|Syndrome|Element|Examination|Indicator
MATCH (a:Disease|Finding|Syndrome|Element|Examination|Indicator {name: first})
MATCH (b:Disease|Finding|Syndrome|Element|Examination|Indicator {name: second}) WHERE a <> b
MATCH path = allShortestPaths(
  (a)-[:INDICATES|IS_A|HAS_COMPLICATION|RESULT_OF|MEASURED_BY|SEEN_IN|SUGGESTS|HAS_ELEMENT*..6]-(b))
RETURN path LIMIT 10
