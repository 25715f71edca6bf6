CALL () { MATCH (node) RETURN count(node) AS nodes, coalesce(max(id(node)), -1) AS last_node }
CALL () { MATCH ()-[edge]->() RETURN count(edge) AS edges, coalesce(max(id(edge)), -1) AS last_edge }
RETURN nodes, edges, last_node, last_edge
