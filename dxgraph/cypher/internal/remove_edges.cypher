// A plan cached while the graph was nearly empty would scan every edge for each row.
CYPHER replan=force
UNWIND $rows AS id
MATCH ()-[edge]->() WHERE id(edge) = id
DELETE edge
