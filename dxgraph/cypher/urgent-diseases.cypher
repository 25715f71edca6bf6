// The urgent diseases that a finding, or a more general or more specific form of it, may mean
// 一个表现背后不能漏诊的急症
WITH '上腹痛' AS finding // :Finding
WITH *, [{text: finding, labels: ['Finding']}] AS wanted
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
WITH problem, named[0] AS f
OPTIONAL CALL (f) {
  UNWIND [(f)-[:IS_A*0..]->(form) | form] + [(f)<-[:IS_A*]-(form) | form] AS form
  MATCH (form)-[fact:INDICATES]->(:Disease)<-[:IS_A*0..]-(d:Disease)
  WHERE coalesce(toLower(toStringOrNull(fact.when)), 'present') = 'present' AND toLower(trim(toStringOrNull(d.urgency))) IN ['urgent', 'emergency', 'emergent', '紧急', '急诊', '危急', '急症']
  WITH d, form ORDER BY form.name
  RETURN d, collect(DISTINCT form.name) AS findings
}
WITH * WHERE problem IS NOT NULL OR d IS NOT NULL
RETURN coalesce(problem, d.name) AS disease, d.icd10 AS icd10, findings
ORDER BY disease
