// A disease's findings, strongest first, with those that it inherits
// 疾病的临床表现和检查结果
WITH '急性阑尾炎' AS disease // :Disease
WITH *, [{text: disease, labels: ['Disease']}] AS wanted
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
WITH problem, named[0] AS d
WITH *, [(d)-[:IS_A*0..]->(owner:Disease) | owner.key] AS owners
WITH *, COLLECT { MATCH (s:Source) UNWIND split(s.baseline, '\n') AS line
                  WITH * WHERE any(key IN owners WHERE line CONTAINS 'S Disease ' + key + '\t') RETURN s.name + ' ' + line } AS loaded
OPTIONAL MATCH line = (d)-[:IS_A*0..]->(:Disease)<-[fact:INDICATES|CONTRADICTS]-(finding)
// What a subtype says of a finding replaces what it inherits, and your fact replaces a source's.
WHERE none(nearer IN nodes(line)[..-2] WHERE EXISTS { (finding)-[own:INDICATES|CONTRADICTS]->(nearer) WHERE toLower(toStringOrNull(own.grade)) <> 'unrated' })
WITH * ORDER BY toLower(toStringOrNull(fact.grade)) = 'unrated', length(line), fact.source IS NOT NULL, fact.source STARTS WITH 'bundled-', fact.source
WITH problem, loaded, finding, type(fact) AS relation, head(collect(fact)) AS fact
WITH * WHERE problem IS NOT NULL OR fact IS NOT NULL
// A fact that no longer reads as its source loaded it is yours.
WITH *, coalesce(' ' + startNode(fact).key + ' ' + type(fact) + ' Disease ' + endNode(fact).key + '\t', '\n') AS subject
WITH *, [line IN loaded WHERE line STARTS WITH fact.source + ' ' AND line CONTAINS subject] AS lines
WITH *, CASE WHEN fact IS NULL THEN null
             WHEN fact.source IS NULL OR any(line IN lines WHERE NOT line CONTAINS '\tgrade=' + fact.grade + '\t'
                                             OR NOT line CONTAINS '\twhen=' + fact.when + '\t') THEN 'user'
             ELSE fact.source END AS source
RETURN coalesce(problem, finding.name) AS finding, CASE WHEN finding:Disease THEN 'disease' ELSE finding.kind END AS kind,
       fact.grade AS grade, CASE WHEN problem IS NULL THEN coalesce(toLower(toStringOrNull(fact.when)), 'present') END AS when,
       endNode(fact).name AS recorded_for, source
ORDER BY CASE toLower(toStringOrNull(grade)) WHEN 'confirms' THEN 1 WHEN 'exam' THEN 2 WHEN 'hallmark' THEN 3 WHEN 'common' THEN 4
                    WHEN 'against' THEN 6 WHEN 'excludes' THEN 7 ELSE 5 END, finding, recorded_for, source
