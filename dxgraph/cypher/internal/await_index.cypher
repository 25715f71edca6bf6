CALL db.awaitIndex($name, 300)
