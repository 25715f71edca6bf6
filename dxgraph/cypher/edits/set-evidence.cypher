// Add evidence for or against a disease, or change its grade
// 添加证据，或修改证据的等级
WITH '腹泻' AS finding, // :Finding|Disease
     '急性阑尾炎' AS disease, // :Disease
     'common' AS grade, // occasional, common, hallmark, exam, confirms, against or excludes
     '' AS when // present, absent, history or family. Empty: as it was, or else present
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
WITH problem, named[0] AS f, named[1] AS d, toLower(trim(grade)) AS grade, toLower(trim(coalesce(when, ''))) AS when
WITH *, CASE WHEN grade IN ['against', 'excludes'] THEN 'CONTRADICTS' ELSE 'INDICATES' END AS relation
WITH f, d, grade, relation, coalesce(nullIf(when, ''), head(COLLECT {
       MATCH line = (f)-[fact:INDICATES|CONTRADICTS]->(:Disease)<-[:IS_A*0..]-(d)
       RETURN toLower(toStringOrNull(fact.when)) ORDER BY length(line), fact.source IS NOT NULL, type(fact) <> relation }), 'present') AS when,
     coalesce(problem, CASE
       WHEN NOT coalesce(grade, '') IN ['occasional', 'common', 'hallmark', 'exam', 'confirms', 'against', 'excludes']
         THEN '× 等级有误 `grade` must be occasional, common, hallmark, exam, confirms, against or excludes'
       WHEN NOT when IN ['', 'present', 'absent', 'history', 'family'] THEN '× 时态有误 `when` must be present, absent, history or family'
       WHEN f = d THEN '× 疾病不能作为自身的证据 A disease is no evidence for itself' END) AS problem
CALL (*) {
  WITH * WHERE problem IS NULL
  // Yours counts in place of a source's fact of the same type. One of the opposite type would count beside it.
  FOREACH (old IN [(f)-[fact:INDICATES|CONTRADICTS]->(d) WHERE CASE type(fact) WHEN relation THEN fact.source IS NULL
                   ELSE coalesce(toLower(toStringOrNull(fact.when)), 'present') = when END | fact] | DELETE old)
  CREATE (f)-[:$(relation) {grade: grade, when: when}]->(d)
}
RETURN coalesce(problem, '已保存 Saved: ' + f.name + ' → ' + d.name + ', ' + grade + ', ' + when) AS result
