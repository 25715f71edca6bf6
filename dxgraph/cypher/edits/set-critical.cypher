// Set the critical limits of an indicator for some people
// 设置指标的危急值
WITH '血钾' AS indicator, // :Indicator
     '3.0' AS low, // in the indicator's own unit, or empty for none
     '6.0' AS high, // in the indicator's own unit, or empty for none
     '18' AS age_min, // in years. 0 covers newborns too
     '' AS age_max, // up to but not including this age, or empty
     '' AS sex // male or female, or empty for both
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
WITH problem, named[0] AS i, toLower(trim(coalesce(sex, ''))) AS sex,
     [given IN [low, high, age_min, age_max] | trim(coalesce(toString(given), ''))] AS texts
WITH *, [text IN texts | CASE WHEN text =~ '.*[0-9]' THEN toFloatOrNull(text) END] AS numbers
WITH *, numbers[0] AS low, numbers[1] AS high, numbers[2] AS age_min, numbers[3] AS age_max
WITH i, low, high, age_min, age_max, CASE sex WHEN 'male', '男' THEN 'male' WHEN 'female', '女' THEN 'female' END AS sex,
     coalesce(problem, CASE
       WHEN any(place IN [0, 1, 2, 3] WHERE texts[place] <> '' AND numbers[place] IS NULL)
         THEN '× 界限和年龄须为不带单位的数字 Limits and ages must be numbers without a unit, or empty'
       WHEN coalesce(low, high) IS NULL OR low >= high THEN '× 至少给一个界限，且下限小于上限 Give `low` or `high`, and `low` below `high`'
       WHEN NOT 0 <= coalesce(age_min, 0) < coalesce(age_max, Infinity) THEN '× 年龄范围有误 `age_min` must be at least 0, and below `age_max`'
       WHEN NOT sex IN ['', 'male', 'female', '男', '女'] THEN '× 性别须为男或女 `sex` must be male, female or empty' END) AS problem
WITH *, i.name + ' critical (' + coalesce(sex + ', ', '') + toString(coalesce(age_min, 0.0)) + coalesce('-' + toString(age_max), '+') + ')' AS name
CALL (*) {
  WITH * WHERE problem IS NULL
  // Yours for the same people gives way.
  CALL (*) {
    MATCH (i)-[link:HAS_CRITICAL_LIMITS]->(old:Range)
    WHERE link.source IS NULL AND coalesce(toLower(toStringOrNull(old.sex)), '') = coalesce(sex, '') AND coalesce(old.age_min, 0) = coalesce(age_min, 0)
      AND coalesce(old.age_max, Infinity) = coalesce(age_max, Infinity)
    DELETE link
    WITH DISTINCT old WHERE old.sources IS NULL AND NOT EXISTS { (old)--() }
    DELETE old
  }
  CREATE (i)-[:HAS_CRITICAL_LIMITS]->(:Range {name: name, sex: sex, age_min: age_min, age_max: age_max,
    cutoffs: [cutoff IN [low, high] WHERE cutoff IS NOT NULL],
    cutoff_names: [side IN [['low', low], ['high', high]] WHERE side[1] IS NOT NULL | side[0]]})
}
RETURN coalesce(problem, '已保存 Saved: ' + name + ' ' + coalesce(toString(low), '') + ' ~ ' + coalesce(toString(high), '') + ' ' + coalesce(i.unit, '')) AS result
