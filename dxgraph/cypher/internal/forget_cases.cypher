// A case has a hundred relationships, so thousands in one transaction would not fit the heap.
UNWIND $keys AS key
CALL (key) {
  MATCH (saved:SavedCase {key: key})
  OPTIONAL MATCH (saved)-[:SAVED_RESULT]->(diagnosis:SavedDiagnosis)
  DETACH DELETE saved, diagnosis
} IN TRANSACTIONS OF 200 ROWS
