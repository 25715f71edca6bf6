UNWIND $cases AS row
MERGE (saved:SavedCase {key: row.key})
SET saved += row.fields, saved.saved = datetime()
WITH saved, row
CALL (saved) {
  MATCH (saved)-[:SAVED_RESULT]->(old:SavedDiagnosis)
  OPTIONAL MATCH (old)<-[:SAVED_CLUE_FOR|SAVED_CLUE_AGAINST]-(clue:SavedClue)
  DETACH DELETE old, clue
}
CALL (saved) {
  MATCH (saved)-[old:SAVED_FINDING]->()
  DELETE old
}
CALL (saved, row) {
  UNWIND row.findings AS found
  MATCH (finding) WHERE id(finding) = found.id AND finding.name = found.name
  CREATE (saved)-[:SAVED_FINDING {status: found.status}]->(finding)
}
UNWIND row.diagnoses AS ranked
CREATE (saved)-[:SAVED_RESULT]->(diagnosis:SavedDiagnosis)
SET diagnosis = ranked.fields
FOREACH (selected IN CASE WHEN ranked.fields.selected THEN [1] END | SET diagnosis:SavedSelected)
WITH diagnosis, ranked
CALL (diagnosis, ranked) {
  UNWIND ranked.clues AS fields
  CREATE (clue:SavedClue)
  SET clue = fields
  FOREACH (denied IN CASE WHEN fields.basis = 'absent' THEN [1] END | SET clue:SavedDenied)
  FOREACH (side IN CASE WHEN fields.side = 'for' THEN [1] END | CREATE (clue)-[:SAVED_CLUE_FOR]->(diagnosis))
  FOREACH (side IN CASE WHEN fields.side = 'against' THEN [1] END | CREATE (clue)-[:SAVED_CLUE_AGAINST]->(diagnosis))
}
CALL (diagnosis, ranked) {
  MATCH (disease) WHERE id(disease) = ranked.id AND disease.name = ranked.fields.name
  CREATE (diagnosis)-[:SAVED_AS]->(disease)
}
CALL (diagnosis, ranked) {
  UNWIND ranked.for AS item
  MATCH (finding) WHERE id(finding) = item[0] AND finding.name = item[1]
  CREATE (finding)-[:SAVED_FOR {basis: item[2], grade: item[3], share: item[4]}]->(diagnosis)
}
CALL (diagnosis, ranked) {
  UNWIND ranked.against AS item
  MATCH (finding) WHERE id(finding) = item[0] AND finding.name = item[1]
  CREATE (finding)-[:SAVED_AGAINST {basis: item[2], grade: item[3], share: item[4]}]->(diagnosis)
}
