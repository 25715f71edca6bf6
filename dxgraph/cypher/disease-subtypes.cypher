// The diseases above and below one in the hierarchy, as a picture
// 疾病的上位病和亚型（图）
WITH '肠梗阻' AS disease // :Disease
MATCH (d:Disease {name: disease})
UNWIND COLLECT {
  MATCH path = (d)-[:IS_A*]->(:Disease) RETURN path
  UNION
  MATCH path = (:Disease)-[:IS_A*]->(d) RETURN path
} AS path
RETURN path
