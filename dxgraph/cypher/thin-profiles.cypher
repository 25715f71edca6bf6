// The curated diseases with the fewest rated findings, inherited ones included
// 证据最少的疾病
WITH 20 AS fewer_than // a number of findings
WITH CASE WHEN toString(fewer_than) =~ '.*[0-9] *' THEN toFloatOrNull(fewer_than) END AS fewer_than
OPTIONAL MATCH (d:Disease)
WHERE fewer_than IS NOT NULL
  AND (d.sources IS NULL OR EXISTS { MATCH (source:Source {tier: 'curated'}) WHERE source.name IN d.sources })
WITH d, fewer_than, COUNT {
  MATCH (d)-[:IS_A*0..]->(:Disease)<-[fact:INDICATES]-(finding) WHERE toLower(toStringOrNull(fact.grade)) <> 'unrated' RETURN DISTINCT finding
} AS findings
WHERE fewer_than IS NULL OR d IS NOT NULL AND findings < fewer_than
RETURN CASE WHEN fewer_than IS NULL THEN '× 须为数字 `fewer_than` must be a number' ELSE d.name END AS disease, findings
ORDER BY findings, disease
