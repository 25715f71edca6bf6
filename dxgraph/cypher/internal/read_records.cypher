MATCH (source:Source) WHERE source.rows IS NOT NULL
RETURN source {.name, .tier, .bundled, .version, .loaded, .rows,
               vocabulary: coalesce(source.vocabulary, 'network'), files: coalesce(source.files, [])} AS source
ORDER BY source.name
