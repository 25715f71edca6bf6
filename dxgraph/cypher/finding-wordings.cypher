// How the reader recognises a finding: its aliases, parts and measures
// 一个表现的别名、组成和测量条件
WITH '高热' AS finding // :Finding
MATCH (f:Finding {name: finding})
RETURN f.name AS finding,
       COLLECT { MATCH (alias:Alias)-[:NAMES]->(f) RETURN DISTINCT alias.name AS name ORDER BY name } AS aliases,
       COLLECT { MATCH (f)-[:COMPOSED_OF]->(part) RETURN DISTINCT part.name AS name ORDER BY name } AS parts,
       COLLECT { MATCH (f)-[measure:MEASURED_BY]->(indicator:Indicator)
                 RETURN indicator.name + ' ' + measure.direction + coalesce(' ' + toString(measure.threshold), '') +
                        reduce(text = '', bound IN coalesce(measure.limits, []) | text + ' ' + toString(bound)) } AS measures
