// The alarm findings of a disease
// 疾病的报警征象
WITH '胃癌' AS disease // :Disease
MATCH (:Disease {name: disease})-[:IS_A*0..]->(:Disease)<-[fact:INDICATES]-(finding:Finding)
WHERE coalesce(fact.when, 'present') = 'present' AND EXISTS { (finding)-[:IS_A*0..]->(:Finding {alarm: true}) }
RETURN DISTINCT finding.name AS finding, fact.grade AS grade
ORDER BY finding, grade
