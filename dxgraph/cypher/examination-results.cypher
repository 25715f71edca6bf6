// What an examination can show, and the diseases that each result supports
// 一项检查能发现什么
WITH '胃镜' AS examination // :Examination
MATCH (:Examination {name: examination})<-[:RESULT_OF]-(result:Finding)
WITH DISTINCT result
RETURN result.name AS result,
       COLLECT { MATCH (result)-[fact:INDICATES]->(d:Disease) WHERE coalesce(fact.when, 'present') = 'present'
                 RETURN DISTINCT d.name AS name ORDER BY name } AS diseases
ORDER BY result
