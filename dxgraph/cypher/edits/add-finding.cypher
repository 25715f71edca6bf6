// Add a finding, which notes are then searched for by its name
// 添加一个表现
WITH '踮脚落地痛' AS name, // the new finding
     'sign' AS kind, // symptom, sign, history, course, context, lab, imaging, endoscopy, pathology or function
     '' AS is_a // a more general finding, or empty
WITH trim(name) AS name, toLower(trim(kind)) AS kind, trim(coalesce(is_a, '')) AS is_a
WITH *, [{text: name, labels: ['Finding', 'Disease'], optional: true},
         {text: is_a, labels: ['Finding'], optional: true}] AS wanted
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
WITH name, kind, named[0] AS old, named[1] AS parent, is_a, problem
WITH name, kind, old, parent, coalesce(problem, CASE
  WHEN coalesce(name, '') = '' THEN '× 名称为空 `name` is empty'
  WHEN old.name <> name OR old:Disease OR NOT 'user' IN old.sources THEN '× 已存在 ' + name + ' already names ' + old.name
  WHEN NOT coalesce(kind, '') IN ['symptom', 'sign', 'history', 'course', 'context', 'normal', 'lab', 'imaging', 'endoscopy', 'pathology', 'function', 'other']
    THEN '× 类别有误 `kind` must be symptom, sign, history, course, context, normal, lab, imaging, endoscopy, pathology, function or other'
  WHEN is_a <> '' AND parent IS NULL THEN '× 未找到 Not found: ' + is_a
  WHEN EXISTS { (parent)-[:IS_A*0..]->(old) } THEN '× 层级成环 ' + name + ' would be a form of itself' END) AS problem
CALL (*) {
  WITH * WHERE problem IS NULL
  MERGE (f:Finding {name: name})
  SET f.kind = kind
  WITH * WHERE parent IS NOT NULL
  FOREACH (earlier IN [(f)-[link:IS_A]->() WHERE link.source IS NULL | link] | DELETE earlier)
  CREATE (f)-[:IS_A]->(parent)
}
RETURN coalesce(problem, '已保存 Saved: ' + name + ', ' + kind + coalesce(', ' + parent.name, '')) AS result
