// Remove a wording, so that it names the concept no longer
// 删除一个别名
WITH '心口窝烧得慌' AS alias, // the wording
     '烧心' AS name // :Finding|Disease|Indicator|Syndrome|Examination
WITH *, [{text: name, labels: ['Finding', 'Disease', 'Indicator', 'Syndrome', 'Examination']}] AS wanted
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
WITH problem, trim(alias) AS alias, named[0] AS concept
WITH *, [(word:Alias)-[link:NAMES]->(concept) WHERE toLower(alias) IN [word.key, toLower(toStringOrNull(word.name))] | link] AS links
CALL (links) {
  UNWIND links AS link
  WITH link, startNode(link) AS word
  DELETE link
  WITH DISTINCT word WHERE word.sources IS NULL AND NOT EXISTS { (word)--() }
  DELETE word
}
RETURN coalesce(problem, CASE WHEN links = [] THEN '没有这个别名 There is no alias ' ELSE '已删除 Removed: ' END + alias + ' = ' + concept.name) AS result
