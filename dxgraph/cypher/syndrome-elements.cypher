// A TCM syndrome's locations and natures, with its findings that suggest each
// 证候的病位、病性及其依据
WITH '肝胃不和证' AS syndrome // :Syndrome
MATCH (s:Syndrome {name: syndrome})-[:HAS_ELEMENT]->(element:Element)
WITH DISTINCT s, element
RETURN element.kind AS kind, element.name AS element,
       COLLECT { MATCH (s)<-[:SEEN_IN]-(finding:Finding)-[vote:SUGGESTS]->(element) WHERE coalesce(vote.weight, 1) > 0
                 RETURN DISTINCT finding.name AS name ORDER BY name } AS findings
ORDER BY kind, element
