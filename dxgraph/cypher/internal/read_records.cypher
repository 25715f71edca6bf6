MATCH (source:Source) WHERE source.rows IS NOT NULL
RETURN source {.name, .tier, .bundled, .version, .loaded, .rows} AS source
ORDER BY source.name
