MATCH (source:Source) WHERE source.rows IS NOT NULL AND NOT ($only_without_baseline AND 'baseline' IN keys(source))
RETURN source {.name, .tier, .bundled, .version, .loaded, .rows,
               vocabulary: coalesce(source.vocabulary, 'network'), files: coalesce(source.files, [])} AS source
ORDER BY source.name
