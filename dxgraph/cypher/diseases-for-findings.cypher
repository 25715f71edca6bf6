// The 20 diseases that account for most of a set of findings
// 一组表现提示哪些疾病
WITH ['右上腹痛', '发热', '黄疸'] AS findings // :Finding
MATCH (given:Finding)-[:IS_A*0..]->(:Finding)-[fact:INDICATES]->(d:Disease)
WHERE given.name IN findings AND coalesce(fact.when, 'present') IN ['present', 'history']
WITH d, given, max(CASE fact.grade WHEN 'occasional' THEN 1 WHEN 'unrated' THEN 1 WHEN 'common' THEN 3 ELSE 7 END) AS weight
ORDER BY given.name
RETURN d.name AS disease, d.icd10 AS icd10, count(given) AS matched, sum(weight) AS weight, collect(given.name) AS findings
ORDER BY matched DESC, weight DESC, disease LIMIT 20
