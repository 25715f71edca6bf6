// The grade of a lab value, by the range that covers this person
// 一个检验值属于哪一级
WITH 'ALT' AS indicator, // :Indicator
     45.0 AS value, // in the indicator's own unit
     '' AS sex, // male or female, or empty for both
     40.0 AS age // in years
UNWIND CASE WHEN toLower(sex) IN ['male', '男'] THEN ['male'] WHEN toLower(sex) IN ['female', '女'] THEN ['female']
            ELSE ['male', 'female'] END AS person
MATCH (i:Indicator {name: indicator})-[has:HAS_RANGE]->(r:Range)
WHERE coalesce(r.sex, person) = person AND coalesce(r.age_min, 0) <= age < coalesce(r.age_max, Infinity)
// Your edits come first, then your tables, then the bundled one. In each, the narrowest ages hold.
WITH *, CASE WHEN has.source IS NULL THEN 0 WHEN has.source STARTS WITH 'bundled' THEN 2 ELSE 1 END AS layer
ORDER BY coalesce(r.age_max, Infinity) - coalesce(r.age_min, 0), coalesce(r.age_min, 0) DESC, r.sex
WITH i, value, person, layer, head(collect(r)) AS r ORDER BY layer
WITH i, value, person, collect(r) AS ranges,
     ['severely_low', 'generally_low', 'low', 'high', 'generally_high', 'severely_high'] AS names
// A later range supplies only the outer cut-offs that the first lacks.
WITH i, value, person, ranges[0] AS r,
     [name IN names | head(COLLECT {
       UNWIND CASE WHEN name IN ['low', 'high'] THEN ranges[..1] ELSE ranges END AS r
       UNWIND range(0, size(r.cutoffs) - 1) AS place
       WITH r, place WHERE coalesce(r.cutoff_names, names)[place] = name
       RETURN r.cutoffs[place] })] AS cut
RETURN i.name AS indicator, value, i.unit AS unit, person AS sex,
       CASE WHEN value > cut[3] THEN CASE WHEN value <= cut[4] OR cut[4] IS NULL AND coalesce(value <= cut[5], true)
                 THEN 'SLIGHTLY_HIGH' WHEN value > cut[5] THEN 'SEVERELY_HIGH' ELSE 'GENERALLY_HIGH' END
            WHEN value < cut[2] THEN CASE WHEN value >= cut[1] OR cut[1] IS NULL AND coalesce(value >= cut[0], true)
                 THEN 'SLIGHTLY_LOW' WHEN value < cut[0] THEN 'SEVERELY_LOW' ELSE 'GENERALLY_LOW' END
            ELSE 'NORMAL' END AS grade,
       cut[2] AS low, cut[3] AS high, r.standard AS standard
ORDER BY sex
