// Add a usual differential of a disease, or change its rank
// 添加鉴别诊断，或修改其次序
WITH '急性阑尾炎' AS disease, // :Disease
     '急性胆囊炎' AS rival, // :Disease
     3 AS rank // 1 for the rival that is listed most often
WITH *, [{text: disease, labels: ['Disease']}, {text: rival, labels: ['Disease']}] AS wanted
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
WITH problem, named[0] AS d, named[1] AS other, CASE WHEN toString(rank) =~ '.*[0-9] *' THEN toFloatOrNull(rank) END AS rank
WITH d, other, rank, coalesce(problem, CASE
  WHEN rank IS NULL OR rank < 1 THEN '× 次序须为不小于 1 的数字 `rank` must be a number, 1 or more'
  WHEN d = other THEN '× 疾病不能与自身鉴别 A disease is no rival of itself' END) AS problem
CALL (*) {
  WITH * WHERE problem IS NULL
  WITH *, COLLECT { MATCH (d)-[fact:HAS_DIFFERENTIAL]->(other) RETURN fact ORDER BY fact.source IS NOT NULL, fact.source STARTS WITH 'bundled-', fact.source } AS facts
  CREATE (d)-[:HAS_DIFFERENTIAL {rank: rank, told_by: facts[0].told_by}]->(other)
  FOREACH (old IN [fact IN facts WHERE fact.source IS NULL] | DELETE old)
}
RETURN coalesce(problem, '已保存 Saved: ' + d.name + ' / ' + other.name + ', ' + toString(toInteger(rank))) AS result
