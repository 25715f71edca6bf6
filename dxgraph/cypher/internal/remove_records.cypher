MATCH (source:Source) WHERE source.rows IS NOT NULL AND NOT source.name IN $kept
DETACH DELETE source
