UNWIND $rows AS row
CREATE (node:<<label>>)
SET node = row
RETURN collect([row.key, id(node)]) AS created
