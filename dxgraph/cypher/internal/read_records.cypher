MATCH (source:Source) WHERE source.rows IS NOT NULL
RETURN source {.name, .tier, .bundled, .version, .loaded, .rows,
               vocabulary: coalesce(source.vocabulary, 'network')} AS source
ORDER BY source.name
