UNWIND $rows AS row
CREATE (saved:SavedAnalysis)
SET saved = row.fields
WITH saved, row
UNWIND row.about AS id
MATCH (concept) WHERE id(concept) = id
CREATE (saved)-[:SAVED_ABOUT]->(concept)
