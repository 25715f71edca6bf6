// Add a disease. It is ranked once it has evidence
// 添加一种疾病，之后再为它添加证据
WITH '示例病' AS name, // the new disease
     'K92.800' AS icd10, // its code
     'routine' AS urgency, // urgent, soon or routine
     '' AS is_a // the disease of which it is a subtype, or empty
WITH trim(name) AS name, toLower(trim(urgency)) AS urgency, trim(coalesce(is_a, '')) AS is_a,
     replace(toUpper(left(trim(icd10), 1)) + substring(trim(icd10), 1), '.X', '.x') AS icd10
WITH *, [{text: name, labels: ['Disease', 'Finding'], optional: true},
         {text: is_a, labels: ['Disease'], optional: true}] AS wanted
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
WITH name, icd10, urgency, named[0] AS old, named[1] AS parent, is_a, problem
WITH name, icd10, urgency, old, parent, coalesce(problem, CASE
  WHEN coalesce(name, '') = '' THEN '× 名称为空 `name` is empty'
  WHEN old.name <> name OR old:Finding OR NOT 'user' IN old.sources THEN '× 已存在 ' + name + ' already names ' + old.name
  WHEN NOT coalesce(icd10, '') =~ '[A-Z][0-9]{2}([.]?[0-9xX]+)?[+*]?([A-Z][0-9xX.]+[*])?' THEN '× 编码有误 `icd10` must be a code like K35.800'
  WHEN NOT coalesce(urgency, '') IN ['urgent', 'soon', 'routine'] THEN '× 紧急程度有误 `urgency` must be urgent, soon or routine'
  WHEN is_a <> '' AND parent IS NULL THEN '× 未找到 Not found: ' + is_a
  WHEN EXISTS { (parent)-[:IS_A*0..]->(old) } THEN '× 层级成环 ' + name + ' would be a subtype of itself' END) AS problem
CALL (*) {
  WITH * WHERE problem IS NULL
  MERGE (d:Disease {name: name})
  SET d.icd10 = icd10, d.urgency = urgency
  WITH * WHERE parent IS NOT NULL
  FOREACH (earlier IN [(d)-[link:IS_A]->() WHERE link.source IS NULL | link] | DELETE earlier)
  CREATE (d)-[:IS_A]->(parent)
}
RETURN coalesce(problem, '已保存 Saved: ' + name + ', ' + icd10 + ', ' + urgency + coalesce(', ' + parent.name, '')) AS result
