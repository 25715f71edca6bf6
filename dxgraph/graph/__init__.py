"""Neo4j as the other packages see it: the connection, the schema, reading, writing and projections."""
