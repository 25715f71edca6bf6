// A disease's usual differentials, with the findings that point to it and not to them
// 常见的鉴别诊断及鉴别要点
WITH '十二指肠溃疡' AS disease // :Disease
MATCH (:Disease {name: disease})-[fact:HAS_DIFFERENTIAL]->(rival:Disease)
RETURN rival.name AS rival, toInteger(fact.rank) AS rank, fact.told_by AS told_by
ORDER BY rank, rival
