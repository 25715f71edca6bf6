MATCH (source:Source) WHERE source.rows IS NOT NULL
RETURN source {.name, .tier, .bundled, .version, .loaded, .nodes, .edges} AS source
ORDER BY source.name
