// The findings whose grade differs between two diseases, largest difference first
// 两种疾病靠什么区分
WITH '克罗恩病' AS first, // :Disease
     '肠结核' AS second // :Disease
WITH first, second,
     {excludes: -7, against: -3, unrated: 1, occasional: 1, common: 3, hallmark: 7, exam: 7, confirms: 14} AS weights
UNWIND [first, second] AS disease
MATCH line = (:Disease {name: disease})-[:IS_A*0..]->(:Disease)<-[fact:INDICATES|CONTRADICTS]-(finding)
// A rated fact comes before a crawled one, a subtype's own before an inherited one, and yours before the bundled one.
WITH * ORDER BY fact.grade = 'unrated', length(line), fact.source IS NOT NULL, fact.source STARTS WITH 'bundled-'
WITH first, second, weights, finding, coalesce(fact.when, 'present') AS when,
     head(collect(CASE disease WHEN first THEN fact.grade END)) AS in_first,
     head(collect(CASE disease WHEN second THEN fact.grade END)) AS in_second
WITH *, coalesce(weights[in_first], 0) - coalesce(weights[in_second], 0) AS gap
WHERE gap <> 0
RETURN finding.name AS finding, when, CASE WHEN gap > 0 THEN first ELSE second END AS favours, in_first, in_second
ORDER BY abs(gap) DESC, favours, finding, when
