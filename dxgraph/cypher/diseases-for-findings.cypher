// The 20 diseases that account for most of a set of findings
// 一组表现提示哪些疾病
WITH ['右上腹痛', '发热', '黄疸'] AS findings // :Finding
WITH *, [text IN findings | {text: text, labels: ['Finding']}] AS wanted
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
OPTIONAL CALL (named) {
  UNWIND named AS given
  // The finding itself counts first, then the nearest more general one. A more specific one only implies it.
  UNWIND [up = (given)-[:IS_A*0..]->(form) | [form, length(up)]] + [(given)<-[:IS_A*]-(form) | [form, Infinity]] AS way
  WITH DISTINCT given, way[0] AS form, way[1] AS steps
  MATCH line = (form)-[fact:INDICATES|CONTRADICTS]->(:Disease)<-[:IS_A*0..]-(d:Disease)
  WHERE coalesce(toLower(toStringOrNull(fact.when)), 'present') IN ['present', 'history'] AND (steps < Infinity OR fact:INDICATES)
  WITH * ORDER BY steps, toLower(toStringOrNull(fact.grade)) = 'unrated', length(line), fact.source IS NOT NULL, fact.source STARTS WITH 'bundled-', fact.source
  WITH d, given, head(collect(fact)) AS fact, min(steps) AS steps
  WITH * WHERE fact:INDICATES ORDER BY given.name
  WITH d, collect(given.name) AS names, max(endNode(fact) = d) AS has_its_own,
       sum(CASE WHEN steps = Infinity OR toLower(toStringOrNull(fact.grade)) IN ['occasional', 'unrated'] THEN 1 WHEN toLower(toStringOrNull(fact.grade)) = 'common' THEN 3 ELSE 7 END) AS weight
  // A subtype that only repeats the disease above it would fill the list.
  WHERE has_its_own
  RETURN d, names, weight
}
WITH * WHERE problem IS NOT NULL OR d IS NOT NULL
RETURN coalesce(problem, d.name) AS disease, d.icd10 AS icd10, size(names) AS matched, weight, names AS findings
ORDER BY matched DESC, weight DESC, disease LIMIT 20
