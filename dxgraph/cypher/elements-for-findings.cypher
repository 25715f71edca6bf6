// The TCM elements that a set of findings suggests, by summed weight
// 一组四诊表现提示哪些证素
WITH ['嗳气', '胁痛', '脉弦'] AS findings // :Finding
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
UNWIND coalesce(CASE WHEN problem IS NULL THEN named END, [null]) AS finding
OPTIONAL MATCH (finding)-[vote:SUGGESTS]->(element:Element) WHERE vote.weight IS NOT NULL
WITH * WHERE problem IS NOT NULL OR vote IS NOT NULL
ORDER BY finding.name, vote.source IS NOT NULL, vote.source STARTS WITH 'bundled-'
WITH problem, element, finding, head(collect(vote.weight)) AS weight
RETURN coalesce(problem, element.kind) AS kind, element.name AS element, sum(weight) AS weight, collect(finding.name) AS findings
ORDER BY kind, weight DESC, element
