UNWIND $rows AS row
CREATE (node:<<label>> {key: row[0], label: row[1], name: row[2], method: $method})
WITH node, row
CALL db.create.setNodeVectorProperty(node, 'vector', row[3])
