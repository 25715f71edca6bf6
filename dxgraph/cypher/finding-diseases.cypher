// Every disease that a finding speaks for or against
// 一个表现支持或反对哪些疾病
WITH '墨菲征' AS finding // :Finding
MATCH (:Finding {name: finding})-[fact:INDICATES|CONTRADICTS]->(d:Disease)
RETURN d.name AS disease, type(fact) AS relation, fact.grade AS grade, coalesce(fact.when, 'present') AS when,
       coalesce(fact.source, 'user') AS source
ORDER BY relation DESC, grade, disease
