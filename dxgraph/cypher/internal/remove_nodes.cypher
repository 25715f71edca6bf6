// Never DETACH: if someone has just linked to the node, the load fails and their edge stays.
UNWIND $rows AS id
MATCH (node) WHERE id(node) = id
CALL (node) {
  MATCH (node)-[saved:SAVED_FINDING|SAVED_FOR|SAVED_AGAINST|SAVED_AS|SAVED_ABOUT]-()
  DELETE saved
}
DELETE node
