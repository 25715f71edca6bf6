UNWIND $rows AS row
MATCH (start) WHERE id(start) = row[0]
MATCH (end) WHERE id(end) = row[1]
CREATE (start)-[edge:<<type>> {source: $source}]->(end)
SET edge += row[2]
