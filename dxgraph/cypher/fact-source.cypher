// Every fact between two entities, with who states it and what you changed or deleted
// 一条知识来自哪里，你改过什么
WITH '麦氏点压痛' AS first, // :Disease|Finding|Syndrome|Element|Examination|Indicator|Term
     '急性阑尾炎' AS second // :Disease|Finding|Syndrome|Element|Examination|Indicator|Term
WITH *, [{text: first, labels: ['Disease', 'Finding', 'Syndrome', 'Element', 'Examination', 'Indicator', 'Term']},
         {text: second, labels: ['Disease', 'Finding', 'Syndrome', 'Element', 'Examination', 'Indicator', 'Term']}] AS wanted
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
OPTIONAL CALL (named) {
  // A finding and a term may have the same name.
  WITH [node IN named | COLLECT { MATCH (n:Disease|Finding|Syndrome|Element|Examination|Indicator|Term {name: node.name}) RETURN n }] AS ends
  UNWIND [ends, reverse(ends)] AS pair
  UNWIND pair[0] AS a
  UNWIND pair[1] AS b
  WITH DISTINCT a, b
  WITH a, b, COLLECT {
    MATCH (s:Source) UNWIND split(s.baseline, '\n') AS line
    WITH * WHERE line CONTAINS ' ' + b.key + '\t'
    WITH s, split(line, '\t')[..-1] AS cells, split(split(line, '\t')[0], ' ') AS words
    WHERE words[0] IN labels(a) AND words[1] = a.key AND words[3] IN labels(b) AND words[4] = b.key
    RETURN {source: s.name, relation: words[2], fields: cells[1..]} } AS loaded,
    [(a)-[fact]->(b) | fact] AS facts
  UNWIND [fact IN facts | [fact, head([old IN loaded WHERE old.source = fact.source AND old.relation = type(fact)])]] +
         [old IN loaded WHERE none(fact IN facts WHERE coalesce(fact.source, '') = old.source AND type(fact) = old.relation) | [null, old]] AS entry
  WITH a, b, entry[0] AS fact, entry[1] AS old
  WITH *, [field IN keys(fact) WHERE NOT field IN ['source'] | field + '=' + replace(replace(substring(
      reduce(s = '', value IN [] + fact[field] | s + '|' + toString(value)), 1), '\t', ' '), '\n', ' ')] AS fields
  OPTIONAL MATCH (s:Source {name: fact.source})
  WITH *, CASE WHEN fact IS NULL THEN 'deleted'
               WHEN fact.source IS NULL OR old IS NULL AND 'baseline' IN keys(s) THEN 'added'
               WHEN any(f IN fields + old.fields WHERE NOT (f IN fields AND f IN old.fields)) THEN 'changed' END AS change
  ORDER BY fact IS NULL, s IS NOT NULL, s.tier = 'reference', s.bundled, s.name
  WITH a, b, coalesce(type(fact), old.relation) AS relation,
       collect({fact: fact, old: old, change: change, s: CASE WHEN change IS NULL THEN s END}) AS parallel
  UNWIND parallel AS row
  RETURN a, b, relation, row, row.fact IS NOT NULL AND row.fact = parallel[0].fact AS counts
}
WITH * WHERE problem IS NOT NULL OR row IS NOT NULL
RETURN coalesce(problem, a.name) AS start, relation, b.name AS end, row.fact.grade AS grade, row.fact.when AS when,
       CASE WHEN row.change IS NULL THEN row.fact.source ELSE 'user' END AS source, row.s.tier AS tier, row.s.version AS version,
       counts, row.change AS change, CASE WHEN row.change IS NOT NULL THEN [row.old.source] + row.old.fields END AS was
ORDER BY relation, counts DESC, source
