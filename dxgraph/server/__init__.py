"""The managed Neo4j server: its download, its Java process and its backups."""
