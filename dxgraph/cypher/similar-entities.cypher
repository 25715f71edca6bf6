// The 10 entities most like a disease, finding or syndrome, by Jaccard's index of their neighbours
// 最相似的疾病、表现或证候
WITH '溃疡性结肠炎' AS name // :Disease|Finding|Syndrome
WITH *, [{text: name, labels: ['Disease', 'Finding', 'Syndrome']}] AS wanted
// Each name or alias becomes its node in `named`, or else `problem` says why not.
CALL (wanted) {
  UNWIND wanted AS item
  WITH item, toLower(replace(normalize(toString(item.text), NFKC), ' ', '')) AS key
  OPTIONAL CALL (item, key) {
    WITH COLLECT { MATCH (n:Disease|Finding|Indicator {key: key, name: item.text})
                   WHERE any(label IN labels(n) WHERE label IN item.labels) RETURN n } AS indexed
    UNWIND CASE WHEN indexed <> [] THEN indexed ELSE COLLECT {
      MATCH (n:Alias|Disease|Finding|Syndrome|Element|Examination|Indicator|Term)
      WHERE n.name = item.text OR key IN [n.key, toLower(toStringOrNull(n.name))] RETURN n } END AS word
    UNWIND [word] + [(word)-[:NAMES]->(meant) | meant] AS node
    WITH * WHERE any(label IN labels(node) WHERE label IN item.labels) ORDER BY NOT item.labels[0] IN labels(node), node.key
    RETURN node.name <> item.text AS inexact, node <> word AS by_alias, head(collect(node)) AS best,
           collect(DISTINCT node.name) AS names ORDER BY inexact, by_alias LIMIT 1 }
  WITH collect({node: best}) AS found, min(CASE
    WHEN best IS NULL AND item.optional IS NULL THEN '× 未找到 Not found: ' + coalesce(toString(item.text), 'null')
    WHEN size(names) > 1 THEN '× 有歧义 Ambiguous: ' + item.text + reduce(s = ' =', name IN names | s + ' ' + name) END) AS problem
  RETURN problem, [entry IN found WHERE problem IS NULL | entry.node] AS named
}
WITH problem, named[0] AS given
// A subtype has the findings of the diseases above it.
OPTIONAL MATCH (given)(()-[:IS_A]->(:Disease))*()-[:INDICATES|SUGGESTS|SEEN_IN|HAS_ELEMENT]-(shared)
WITH DISTINCT problem, given, shared
OPTIONAL MATCH (shared)-[:INDICATES|SUGGESTS|SEEN_IN|HAS_ELEMENT]-()((:Disease)<-[:IS_A]-())*(other)
WHERE other <> given AND any(label IN labels(other) WHERE label IN labels(given))
WITH problem, given, other, count(DISTINCT shared) AS shared WHERE problem IS NOT NULL OR other IS NOT NULL
WITH problem, other, shared, [node IN [given, other] | COUNT {
  MATCH (node)(()-[:IS_A]->(:Disease))*()-[:INDICATES|SUGGESTS|SEEN_IN|HAS_ELEMENT]-(near) RETURN DISTINCT near }] AS sizes
RETURN coalesce(problem, other.name) AS name,
       CASE WHEN shared > 0 THEN round(toFloat(shared) / (sizes[0] + sizes[1] - shared), 3) END AS similarity, shared
ORDER BY similarity DESC, name LIMIT 10
