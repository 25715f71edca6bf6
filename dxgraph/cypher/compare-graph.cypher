// Two diseases with the usual findings that they share and the hallmarks of each, as a picture
// 两种疾病的共同表现和各自特征（图）
WITH '急性胆囊炎' AS first, // :Disease
     '急性胰腺炎' AS second // :Disease
WITH *, [{text: first, labels: ['Disease']}, {text: second, labels: ['Disease']}] AS wanted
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
  UNWIND [named, reverse(named)] AS pair
  WITH pair[0] AS d, pair[1] AS other
  MATCH line = (d)-[:IS_A*0..]->(:Disease)<-[fact:INDICATES|CONTRADICTS]-(finding)
  // What a subtype says of a finding replaces what it inherits, and your fact replaces a source's.
  WHERE none(nearer IN nodes(line)[..-2] WHERE EXISTS { (finding)-[own:INDICATES|CONTRADICTS]->(nearer) WHERE toLower(toStringOrNull(own.grade)) <> 'unrated' })
  WITH * ORDER BY toLower(toStringOrNull(fact.grade)) = 'unrated', length(line), fact.source IS NOT NULL, fact.source STARTS WITH 'bundled-', fact.source
  WITH d, other, finding, type(fact) AS relation, head(collect(fact)) AS fact
  MATCH own = (finding)-[edge:INDICATES]->(:Disease)<-[:IS_A*0..]-(d)
  WHERE edge = fact AND coalesce(toLower(toStringOrNull(fact.when)), 'present') IN ['present', 'history'] AND NOT toLower(toStringOrNull(fact.grade)) IN ['occasional', 'unrated']
  // The other disease may have a more general form of the finding.
  OPTIONAL MATCH shared = (finding)-[:IS_A*0..]->()-[theirs:INDICATES]->(:Disease)<-[:IS_A*0..]-(other)
  WHERE coalesce(toLower(toStringOrNull(theirs.when)), 'present') = coalesce(toLower(toStringOrNull(fact.when)), 'present') AND NOT toLower(toStringOrNull(theirs.grade)) IN ['occasional', 'unrated']
  WITH * ORDER BY length(shared)
  WITH own, fact, head(collect(shared)) AS shared WHERE toLower(toStringOrNull(fact.grade)) = 'hallmark' OR shared IS NOT NULL
  UNWIND [own, shared] AS path
  RETURN DISTINCT path
}
WITH * WHERE problem IS NOT NULL OR path IS NOT NULL
RETURN coalesce(problem, path) AS path
