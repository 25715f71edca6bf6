// How many diseases, findings and facts each source holds
// 各来源覆盖了多少知识
WITH '' AS name // part of a source's name, or empty for all
UNWIND COLLECT { MATCH (s:Source {loaded: true}) RETURN [s.name, s.tier] } + [['user', 'curated']] AS entry
WITH entry[0] AS source, entry[1] AS tier WHERE source CONTAINS name
CALL (source) {
  MATCH (d:Disease) WHERE source IN coalesce(d.sources, ['user'])
  RETURN count(d) AS diseases, count(d.icd10) AS coded, count(CASE WHEN size(coalesce(d.sources, [])) <= 1 THEN 1 END) AS only_here
}
CALL (source) {
  MATCH (finding)-[fact:INDICATES]->(d:Disease) WHERE coalesce(fact.source, 'user') = source
  RETURN count(DISTINCT d) AS with_evidence, count(fact) AS evidence,
         count(DISTINCT CASE WHEN toLower(toStringOrNull(fact.grade)) IN ['exam', 'confirms'] THEN d END) AS with_results
}
RETURN source, tier, diseases, only_here, coded, with_evidence, with_results, evidence,
       COUNT { MATCH (n:Finding) WHERE source IN coalesce(n.sources, ['user']) } AS findings,
       COUNT { MATCH (n:Syndrome) WHERE source IN coalesce(n.sources, ['user']) } AS syndromes,
       COUNT { MATCH (n:Indicator) WHERE source IN coalesce(n.sources, ['user']) } AS indicators
ORDER BY source
