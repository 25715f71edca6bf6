UNWIND $rows AS id
MATCH (node) WHERE id(node) = id
SET node:<<label>>
