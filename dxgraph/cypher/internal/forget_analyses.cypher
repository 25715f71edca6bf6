MATCH (row:SavedAnalysis) WHERE $analysis IS NULL OR row.analysis = $analysis
WITH row, row.analysis AS analysis
DETACH DELETE row
RETURN count(DISTINCT analysis) AS analyses
