// The grade of a lab value, by the range that covers this person
// 一个检验值属于哪一级
WITH 'ALT' AS indicator, // :Indicator
     45.0 AS value, // in the indicator's own unit
     '' AS sex, // male or female, or empty for both
     40.0 AS age // in years
WITH *, [{text: indicator, labels: ['Indicator']}] AS wanted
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
WITH problem, named[0] AS i, CASE WHEN toString(value) =~ '.*[0-9] *' THEN toFloatOrNull(value) END AS value,
     CASE WHEN toString(age) =~ '.*[0-9] *' THEN toFloatOrNull(age) END AS age,
     CASE toLower(trim(coalesce(sex, ''))) WHEN 'male', '男' THEN ['male'] WHEN 'female', '女' THEN ['female']
          WHEN '' THEN ['male', 'female'] END AS people
WITH i, value, age, people, coalesce(problem, CASE
  WHEN value IS NULL THEN '× 须为数字 `value` must be a number'
  WHEN age IS NULL OR age < 0 THEN '× 年龄须为岁数 `age` must be a number of years'
  WHEN people IS NULL THEN '× 性别须为男或女 `sex` must be male, female or empty' END) AS problem
UNWIND CASE WHEN problem IS NULL THEN people ELSE [null] END AS person
OPTIONAL MATCH (i)-[has:HAS_RANGE]->(r:Range)
WHERE coalesce(toLower(toStringOrNull(r.sex)), person) = person AND coalesce(r.age_min, 0) <= age < coalesce(r.age_max, Infinity)
// Your edits come first, then your tables, then the bundled one. In each, the narrowest ages hold.
WITH *, CASE WHEN has.source IS NULL THEN 0 WHEN has.source STARTS WITH 'bundled' THEN 2 ELSE 1 END AS layer
ORDER BY coalesce(r.age_max, Infinity) - coalesce(r.age_min, 0), coalesce(r.age_min, 0) DESC, r.sex
WITH problem, i, value, person, layer, head(collect(r)) AS r ORDER BY layer
WITH problem, i, value, person, collect(r) AS ranges,
     ['severely_low', 'generally_low', 'low', 'high', 'generally_high', 'severely_high'] AS names
// A later range supplies only the outer cut-offs that the first lacks.
WITH problem, i, value, person, ranges[0] AS r,
     [name IN names | head(COLLECT {
       UNWIND CASE WHEN name IN ['low', 'high'] THEN ranges[..1] ELSE ranges END AS r
       UNWIND range(0, size(r.cutoffs) - 1) AS place
       WITH r, place WHERE coalesce(r.cutoff_names, names)[place] = name
       RETURN toFloat(r.cutoffs[place]) })] AS cut
RETURN coalesce(problem, i.name) AS indicator, value, i.unit AS unit, person AS sex,
       CASE WHEN problem IS NOT NULL THEN null WHEN r IS NULL THEN 'NO_RANGE'
            WHEN value > cut[3] THEN CASE WHEN value <= cut[4] OR cut[4] IS NULL AND coalesce(value <= cut[5], true)
                 THEN 'SLIGHTLY_HIGH' WHEN value > cut[5] THEN 'SEVERELY_HIGH' ELSE 'GENERALLY_HIGH' END
            WHEN value < cut[2] THEN CASE WHEN value >= cut[1] OR cut[1] IS NULL AND coalesce(value >= cut[0], true)
                 THEN 'SLIGHTLY_LOW' WHEN value < cut[0] THEN 'SEVERELY_LOW' ELSE 'GENERALLY_LOW' END
            ELSE 'NORMAL' END AS grade,
       cut[2] AS low, cut[3] AS high, r.standard AS standard
ORDER BY sex
