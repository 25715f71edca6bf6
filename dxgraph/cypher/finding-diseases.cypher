// The diseases that a finding speaks for or against, also through its more general and more specific forms
// 一个表现支持或反对哪些疾病
WITH '墨菲征' AS finding // :Finding
WITH *, [{text: finding, labels: ['Finding']}] AS wanted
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
WITH problem, named[0] AS f
WITH *, [up = (f)-[:IS_A*0..]->(form) | [form, length(up)]] + [(f)<-[:IS_A*]-(form) | [form, Infinity]] AS ways
WITH *, COLLECT { MATCH (s:Source) UNWIND split(s.baseline, '\n') AS line
                  WITH * WHERE line STARTS WITH 'Finding ' AND split(line, ' ')[1] IN [way IN ways | way[0].key]
                  RETURN s.name + ' ' + line } AS loaded
OPTIONAL CALL (ways) {
  UNWIND ways AS way
  WITH way[0] AS form, way[1] AS steps
  MATCH (form)-[fact:INDICATES|CONTRADICTS]->(d:Disease)
  // What is present has its general forms too, and a denial denies the specific ones.
  WHERE steps = 0 OR CASE coalesce(toLower(toStringOrNull(fact.when)), 'present') WHEN 'absent' THEN steps = Infinity
                          WHEN 'present' THEN steps < Infinity OR fact:INDICATES ELSE steps < Infinity END
  WITH * ORDER BY steps, fact.source IS NOT NULL, fact.source STARTS WITH 'bundled-', fact.source
  WITH d, form, type(fact) AS relation, min(steps) AS steps, head(collect(fact)) AS fact ORDER BY steps, form.name
  WITH d, coalesce(toLower(toStringOrNull(fact.when)), 'present') AS when, min(steps) AS nearest, collect([steps, fact]) AS facts
  UNWIND [entry IN facts WHERE entry[0] = nearest] AS entry
  RETURN d, when, nearest, entry[1] AS fact
}
WITH * WHERE problem IS NOT NULL OR fact IS NOT NULL
// A fact that no longer reads as its source loaded it is yours.
WITH *, coalesce(' ' + startNode(fact).key + ' ' + type(fact) + ' Disease ' + endNode(fact).key + '\t', '\n') AS subject
WITH *, [line IN loaded WHERE line STARTS WITH fact.source + ' ' AND line CONTAINS subject] AS lines
WITH *, CASE WHEN fact IS NULL THEN null
             WHEN fact.source IS NULL OR any(line IN lines WHERE NOT line CONTAINS '\tgrade=' + fact.grade + '\t'
                                             OR NOT line CONTAINS '\twhen=' + fact.when + '\t') THEN 'user'
             ELSE fact.source END AS source
RETURN coalesce(problem, d.name) AS disease, type(fact) AS relation, fact.grade AS grade, when, source,
       CASE WHEN nearest > 0 THEN startNode(fact).name END AS through
ORDER BY nearest, relation DESC, toLower(toStringOrNull(grade)), disease, through
