// The examinations that support a disease, with the results to expect
// 疾病需要哪些检查
WITH '急性胰腺炎' AS disease // :Disease
MATCH (:Disease {name: disease})-[:IS_A*0..]->(:Disease)<-[fact:INDICATES]-(result)-[:RESULT_OF]->(test:Examination)
WHERE coalesce(fact.when, 'present') = 'present'
WITH test, result, fact ORDER BY result.name
RETURN test.name AS examination, 'confirms' IN collect(fact.grade) AS confirms, collect(DISTINCT result.name) AS results
ORDER BY confirms DESC, size(results) DESC, examination
