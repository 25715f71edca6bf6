// The more general and the more specific forms of a finding, as a picture
// 表现的上位和下位概念（图）
WITH '上腹痛' AS finding // :Finding
MATCH (f:Finding {name: finding})
UNWIND COLLECT {
  MATCH path = (f)-[:IS_A*]->(:Finding) RETURN path
  UNION
  MATCH path = (:Finding)-[:IS_A*]->(f) RETURN path
} AS path
RETURN path
