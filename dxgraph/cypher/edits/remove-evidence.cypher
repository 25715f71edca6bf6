// Remove what a finding says for or against a disease
// 删除一条证据
WITH '腹泻' AS finding, // :Finding|Disease
     '急性阑尾炎' AS disease // :Disease
WITH *, [{text: finding, labels: ['Finding', 'Disease']}, {text: disease, labels: ['Disease']}] AS wanted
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
WITH problem, named[0] AS f, named[1] AS d
WITH *, [(f)-[fact:INDICATES|CONTRADICTS]->(d) | fact] AS facts,
     head([line = (f)-[:IS_A*0..]->(form)-[:INDICATES|CONTRADICTS]->(owner:Disease)<-[:IS_A*0..]-(d) WHERE length(line) > 1 |
           form.name + ' → ' + owner.name]) AS other
WITH *, CASE WHEN facts = [] THEN '没有这条证据 There is no ' ELSE '已删除 Removed: ' END + f.name + ' → ' + d.name +
        reduce(s = '', fact IN facts | s + ', ' + coalesce(toString(fact.grade), '?') + ' ' + coalesce(toLower(toStringOrNull(fact.when)), 'present')) +
        coalesce('. 仍然有效 This still counts: ' + other, '') AS done
FOREACH (fact IN facts | DELETE fact)
RETURN coalesce(problem, done) AS result
