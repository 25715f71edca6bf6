// The findings whose grade differs between two diseases, largest difference first
// 两种疾病靠什么区分
WITH '克罗恩病' AS first, // :Disease
     '肠结核' AS second // :Disease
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
  UNWIND named AS d
  MATCH line = (d)-[:IS_A*0..]->(:Disease)<-[fact:INDICATES|CONTRADICTS]-(finding)
  // What a subtype says of a finding replaces what it inherits, and your fact replaces a source's.
  WHERE none(nearer IN nodes(line)[..-2] WHERE EXISTS { (finding)-[own:INDICATES|CONTRADICTS]->(nearer) WHERE toLower(toStringOrNull(own.grade)) <> 'unrated' })
  WITH * ORDER BY toLower(toStringOrNull(fact.grade)) = 'unrated', length(line), fact.source IS NOT NULL, fact.source STARTS WITH 'bundled-', fact.source
  WITH d, finding, type(fact) AS relation, head(collect(fact)) AS fact
  WITH collect({disease: d, finding: finding, grade: fact.grade, when: coalesce(toLower(toStringOrNull(fact.when)), 'present'),
                above: [(finding)-[:IS_A*]->(general) | general],
                weight: {excludes: -7, against: -3, unrated: 1, occasional: 1, common: 3, hallmark: 7, exam: 7, confirms: 14}[toLower(toStringOrNull(fact.grade))]}) AS links
  UNWIND links AS link
  // A disease that does not list the finding may have a more general or a more specific form of it.
  WITH link.finding AS finding, link.when AS when, [d IN named | head(COLLECT {
    UNWIND links AS other
    WITH other, other.finding IN link.above AS general, link.finding IN other.above AS specific
    WITH other, other.finding = link.finding AS same, general OR specific AS related,
         CASE link.when WHEN 'absent' THEN specific ELSE general END AS follows
    WHERE other.disease = d AND other.when = link.when AND (same OR follows OR related AND other.weight > 0)
    RETURN other ORDER BY same DESC, follows DESC, CASE WHEN follows THEN size(other.above) END DESC, other.weight DESC, other.finding.name
  })] AS sides
  WITH DISTINCT finding, when, sides, coalesce(sides[0].weight, 0) - coalesce(sides[1].weight, 0) AS gap
  WITH *, CASE WHEN gap > 0 THEN sides ELSE reverse(sides) END AS ranked
  WHERE gap <> 0 AND (ranked[0].finding = finding OR ranked[1].weight < 0)
  RETURN finding, when, sides, gap
}
WITH * WHERE problem IS NOT NULL OR finding IS NOT NULL
RETURN coalesce(problem, finding.name) AS finding, when, CASE WHEN gap > 0 THEN named[0].name ELSE named[1].name END AS favours,
       sides[0].grade AS in_first, sides[1].grade AS in_second,
       head([side IN sides WHERE side.finding <> finding | side.finding.name]) AS through
ORDER BY abs(gap) DESC, favours, finding, when
