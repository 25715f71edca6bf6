// Up to 50 concepts with this text in their name or an alias
// 按名称或别名搜索
WITH '胆囊壁' AS text // any part of a name
WITH toLower(trim(toString(text))) AS text
MATCH (named:Disease|Finding|Syndrome|Element|Examination|Indicator|Term|Alias)
WHERE toLower(toStringOrNull(named.name)) CONTAINS text OR toLower(toStringOrNull(named.name)) CONTAINS normalize(text, NFKC)
MATCH (named)-[:NAMES*0..1]->(concept) WHERE NOT concept:Alias
WITH concept, named ORDER BY size(named.name), named.name
RETURN concept.name AS name, labels(concept)[0] AS label, head(collect(named.name)) AS matched
ORDER BY size(matched), name, label LIMIT 50
