// The curated diseases with the fewest rated findings, inherited ones included
// 证据最少的疾病
WITH 20 AS fewer_than // a number of findings
MATCH (d:Disease)
WHERE d.sources IS NULL OR EXISTS { MATCH (source:Source {tier: 'curated'}) WHERE source.name IN d.sources }
WITH d, fewer_than, COUNT {
  MATCH (d)-[:IS_A*0..]->(:Disease)<-[fact:INDICATES]-(finding) WHERE fact.grade <> 'unrated' RETURN DISTINCT finding
} AS findings
WHERE findings < fewer_than
RETURN d.name AS disease, findings
ORDER BY findings, disease
