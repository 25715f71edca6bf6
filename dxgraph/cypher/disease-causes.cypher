// The diseases of which one is a complication
// 哪些疾病会并发此病
WITH '上消化道出血' AS disease // :Disease
MATCH (cause:Disease)-[:HAS_COMPLICATION]->(:Disease {name: disease})
RETURN DISTINCT cause.name AS cause, cause.icd10 AS icd10, cause.urgency AS urgency
ORDER BY cause
