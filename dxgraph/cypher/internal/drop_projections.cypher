CALL gds.graph.list() YIELD graphName, creationTime
WHERE graphName = $name OR (graphName =~ $ours AND creationTime < datetime() - duration({seconds: $seconds}))
CALL gds.graph.drop(graphName, false) YIELD graphName AS dropped
RETURN count(dropped) AS dropped
