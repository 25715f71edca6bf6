// A disease's findings, strongest first, with those that it inherits
// 疾病的临床表现和检查结果
WITH '急性阑尾炎' AS disease // :Disease
MATCH (:Disease {name: disease})-[:IS_A*0..]->(owner:Disease)<-[fact:INDICATES|CONTRADICTS]-(finding)
WITH DISTINCT owner, fact, finding
RETURN finding.name AS finding, coalesce(finding.kind, 'disease') AS kind, fact.grade AS grade,
       coalesce(fact.when, 'present') AS when, owner.name AS recorded_for, coalesce(fact.source, 'user') AS source
ORDER BY CASE grade WHEN 'confirms' THEN 1 WHEN 'exam' THEN 2 WHEN 'hallmark' THEN 3 WHEN 'common' THEN 4
                    WHEN 'against' THEN 6 WHEN 'excludes' THEN 7 ELSE 5 END, finding, recorded_for, source
