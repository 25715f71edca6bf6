// Take back your evidence or rival between two concepts, and restore the source's evidence
// 撤销你对两个概念之间证据或鉴别诊断的修改
WITH '腹泻' AS first, // :Finding|Disease
     '急性阑尾炎' AS second // :Disease
WITH *, [{text: first, labels: ['Finding', 'Disease']}, {text: second, labels: ['Disease']}] AS wanted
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
WITH problem, named[0] AS a, named[1] AS b
WITH *, COLLECT {
  MATCH (s:Source {loaded: true}) UNWIND split(s.baseline, '\n') AS line
  WITH * WHERE line CONTAINS 'S Disease ' + b.key + '\t'
  WITH s, split(line, '\t')[1..-1] AS fields, split(split(line, '\t')[0], ' ') AS words
  WHERE words[0] IN labels(a) AND words[1] = a.key AND words[2] IN ['INDICATES', 'CONTRADICTS']
  RETURN {source: s.name, relation: words[2], fields: fields} } AS loaded
WITH a, b, loaded, coalesce(problem, head([old IN loaded WHERE old.fields = [] |
  '× 删除后已重新加载，请用 set-evidence 加回 A load has recorded your deletion. Add it again with set-evidence, or run `dxgraph load --reset`'])) AS problem
CALL (*) {
  WITH * WHERE problem IS NULL
  FOREACH (yours IN [(a)-[fact:INDICATES|CONTRADICTS|HAS_DIFFERENTIAL]->(b) WHERE fact.source IS NULL | fact] | DELETE yours)
  WITH * UNWIND loaded AS old
  FOREACH (changed IN [(a)-[fact {source: old.source}]->(b) WHERE type(fact) = old.relation | fact] | DELETE changed)
  CREATE (a)-[fact:$(old.relation) {source: old.source}]->(b)
  FOREACH (field IN old.fields | SET fact[split(field, '=')[0]] = substring(field, size(split(field, '=')[0]) + 1))
}
RETURN coalesce(problem, '已撤销 Undone: ' + a.name + ' → ' + b.name +
                reduce(s = '', old IN loaded | s + ', ' + old.source + reduce(t = '', field IN old.fields | t + ' ' + field))) AS result
