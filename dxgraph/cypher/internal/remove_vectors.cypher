MATCH (old:<<label>>)
DETACH DELETE old
