UNWIND $rows AS row
MATCH ()-[edge]->() WHERE id(edge) = row[0]
SET edge = row[1], edge.source = $source
