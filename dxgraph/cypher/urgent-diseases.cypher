// The urgent diseases that a finding, or a form of it, may mean
// 一个表现背后不能漏诊的急症
WITH '上腹痛' AS finding // :Finding
MATCH (:Finding {name: finding})<-[:IS_A*0..]-(form:Finding)-[fact:INDICATES]->(d:Disease {urgency: 'urgent'})
WHERE coalesce(fact.when, 'present') = 'present'
WITH d, form ORDER BY form.name
RETURN d.name AS disease, d.icd10 AS icd10, collect(DISTINCT form.name) AS findings
ORDER BY disease
