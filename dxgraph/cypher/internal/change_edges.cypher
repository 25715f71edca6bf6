// A plan cached while the graph was nearly empty would scan every edge for each row.
CYPHER replan=force
UNWIND $rows AS row
MATCH ()-[edge]->() WHERE id(edge) = row[0]
SET edge = row[1], edge.source = $source
