// Never DETACH: if someone has just linked to the node, the load fails and their edge stays.
UNWIND $rows AS id
MATCH (node) WHERE id(node) = id
DELETE node
