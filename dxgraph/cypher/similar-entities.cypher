// The 10 entities most like a disease, finding or syndrome, by Jaccard's index of their neighbours
// 最相似的疾病、表现或证候
WITH '溃疡性结肠炎' AS name // :Disease|Finding|Syndrome
MATCH (given:Disease|Finding|Syndrome {name: name})-[:INDICATES|SUGGESTS|SEEN_IN|HAS_ELEMENT]-(shared)
      -[:INDICATES|SUGGESTS|SEEN_IN|HAS_ELEMENT]-(other)
WHERE other <> given AND any(label IN labels(other) WHERE label IN labels(given))
WITH given, other, count(DISTINCT shared) AS shared
WITH other, shared, [node IN [given, other] |
     COUNT { MATCH (node)-[:INDICATES|SUGGESTS|SEEN_IN|HAS_ELEMENT]-(near) RETURN DISTINCT near }] AS sizes
RETURN other.name AS name, round(toFloat(shared) / (sizes[0] + sizes[1] - shared), 3) AS similarity, shared
ORDER BY similarity DESC, name LIMIT 10
