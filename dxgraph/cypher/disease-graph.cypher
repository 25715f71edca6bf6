// A disease with its telling findings, their examinations and its complications, as a picture
// 疾病的关键证据、检查和并发症（图）
WITH '急性胆囊炎' AS disease // :Disease
WITH *, [{text: disease, labels: ['Disease']}] AS wanted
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
WITH problem, named[0] AS d
WITH problem, d, COLLECT {
  MATCH line = (d)-[:IS_A*0..]->(:Disease)<-[fact:INDICATES|CONTRADICTS]-(finding)
  // What a subtype says of a finding replaces what it inherits, and your fact replaces a source's.
  WHERE none(nearer IN nodes(line)[..-2] WHERE EXISTS { (finding)-[own:INDICATES|CONTRADICTS]->(nearer) WHERE toLower(toStringOrNull(own.grade)) <> 'unrated' })
  WITH * ORDER BY toLower(toStringOrNull(fact.grade)) = 'unrated', length(line), fact.source IS NOT NULL, fact.source STARTS WITH 'bundled-', fact.source
  WITH d, finding, type(fact) AS relation, head(collect(fact)) AS fact
  MATCH path = (d)-[:IS_A*0..]->(:Disease)<-[edge:INDICATES]-(finding)-[:RESULT_OF*0..1]->()
  WHERE edge = fact AND toLower(toStringOrNull(fact.grade)) IN ['hallmark', 'exam', 'confirms'] AND coalesce(toLower(toStringOrNull(fact.when)), 'present') IN ['present', 'history']
  RETURN path
} + [path = (d)-[:HAS_COMPLICATION|IS_A]->() | path] AS paths
UNWIND CASE WHEN size(paths) > 0 THEN paths ELSE [coalesce(problem, d)] END AS path
RETURN path
