"""A note becomes sections, mentions, measurements and qualifiers. Nothing here knows Neo4j."""
