// Add another wording of a finding, a disease or an indicator
// 添加一个别名
WITH '心口窝烧得慌' AS alias, // the new wording
     '烧心' AS name // :Finding|Disease|Indicator|Syndrome|Examination
WITH trim(alias) AS alias, name
WITH *, [{text: name, labels: ['Finding', 'Disease', 'Indicator', 'Syndrome', 'Examination']},
         {text: alias, labels: ['Finding', 'Disease', 'Indicator', 'Syndrome', 'Examination'], optional: true}] AS wanted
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
WITH alias, named[0] AS concept, named[1] AS meant, problem
WITH alias, concept, meant, coalesce(problem, CASE
  WHEN coalesce(alias, '') = '' THEN '× 别名为空 `alias` is empty'
  WHEN meant <> concept THEN '× 已存在 ' + alias + ' already names ' + meant.name END) AS problem
CALL (*) {
  WITH * WHERE problem IS NULL AND NOT EXISTS { (known)-[:NAMES*0..1]->(concept) WHERE toLower(toStringOrNull(known.name)) = toLower(alias) }
  MERGE (word:Alias {name: alias})
  MERGE (word)-[:NAMES]->(concept)
}
RETURN coalesce(problem, '已保存 Saved: ' + alias + ' = ' + concept.name) AS result
