// A case has a hundred relationships, so thousands in one transaction would not fit the heap.
UNWIND $keys AS key
CALL (key) {
  MATCH (saved:SavedCase {key: key})
  OPTIONAL MATCH (saved)-[:SAVED_RESULT]->(diagnosis:SavedDiagnosis)
  OPTIONAL MATCH (diagnosis)<-[:SAVED_CLUE_FOR|SAVED_CLUE_AGAINST]-(clue:SavedClue)
  DETACH DELETE saved, diagnosis, clue
} IN TRANSACTIONS OF 200 ROWS
