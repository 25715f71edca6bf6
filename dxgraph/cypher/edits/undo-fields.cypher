// Give a concept its source's name and urgency again, and take back your ranges and critical limits of it
// 恢复名称和紧急程度，撤销你设置的参考范围和危急值
WITH '胃癌' AS name // :Disease|Finding|Indicator
WITH *, [{text: name, labels: ['Disease', 'Finding', 'Indicator']}] AS wanted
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
WITH problem, named[0] AS concept
WITH *, COLLECT {
  UNWIND concept.sources AS source
  MATCH (s:Source {name: source}) UNWIND split(s.baseline, '\n') AS line
  WITH * WHERE any(label IN labels(concept) WHERE line STARTS WITH label + ' ' + concept.key + '\t')
  UNWIND split(line, '\t') AS field RETURN field } AS fields
WITH *, [field IN fields WHERE field STARTS WITH 'name=' | substring(field, 5)] AS names
WITH *, head([name IN names WHERE name = concept.name] + [name IN names WHERE toLower(name) = concept.key] + names) AS loaded_name
WITH concept, fields, loaded_name, coalesce(problem, CASE
  WHEN loaded_name IS NULL AND NOT concept:Indicator THEN '× 没有可恢复的来源 No source has a record of ' + concept.name
  WHEN EXISTS { MATCH (other:Disease|Finding {name: loaded_name}) WHERE other <> concept AND loaded_name <> concept.name }
    THEN '× 已存在 ' + loaded_name + ' now names another concept' END) AS problem
CALL (*) {
  WITH * WHERE problem IS NULL
  SET concept.name = coalesce(loaded_name, concept.name),
      concept.urgency = head([field IN fields WHERE field STARTS WITH 'urgency=' | substring(field, 8)]),
      concept.pinned = nullIf([field IN concept.pinned WHERE NOT field IN ['name', 'urgency']], [])
  WITH *
  MATCH (concept)-[link:HAS_RANGE|HAS_CRITICAL_LIMITS|NAMES]-(yours)
  WHERE link.source IS NULL AND (yours:Range OR yours.name = concept.name)
  DELETE link
  WITH DISTINCT yours WHERE yours.sources IS NULL AND NOT EXISTS { (yours)--() }
  DELETE yours
}
RETURN coalesce(problem, '已撤销 Undone: ' + concept.name + coalesce(', ' + concept.urgency, '')) AS result
