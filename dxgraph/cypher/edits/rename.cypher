// Rename a disease or a finding. Its old name stays as an alias, so notes that use it are still read
// 重命名疾病或表现，旧名保留为别名
WITH '蛲虫病' AS name, // :Disease|Finding
     '蛲虫寄生症' AS new_name // the new name
WITH name, trim(new_name) AS new_name
WITH *, [{text: name, labels: ['Disease', 'Finding']},
         {text: new_name, labels: ['Disease', 'Finding'], optional: true}] AS wanted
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
WITH new_name, named[0] AS concept, named[0].name AS old_name, named[1] AS meant, problem
WITH new_name, concept, old_name, coalesce(problem, CASE
  WHEN coalesce(new_name, '') = '' THEN '× 名称为空 `new_name` is empty'
  WHEN meant <> concept THEN '× 已存在 ' + new_name + ' already names ' + meant.name END) AS problem
CALL (*) {
  WITH * WHERE problem IS NULL AND old_name <> new_name
  SET concept.name = new_name
  MERGE (word:Alias {name: old_name})
  MERGE (word)-[:NAMES]->(concept)
  WITH *
  MATCH (same:Alias {name: new_name})-[link:NAMES]->(concept) WHERE link.source IS NULL
  DELETE link
  WITH DISTINCT same WHERE same.sources IS NULL AND NOT EXISTS { (same)--() }
  DELETE same
}
RETURN coalesce(problem, '已保存 Saved: ' + new_name) AS result
