// A crawl has edges, and an ICD table has none.
MATCH (source:Source {tier: 'reference', loaded: true, edges: 0}) WHERE source.rows IS NOT NULL
RETURN source {.name, .rows} AS source
ORDER BY source.name
