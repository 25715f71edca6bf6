// The rows that `analyze --write` stored, with the concepts that each is about, as a picture
// 已写回的分析结果（图）
WITH 'confusable' AS analysis // central, similar, communities, confusable, paths or coverage
MATCH path = (row:SavedAnalysis {analysis: analysis})-[:SAVED_ABOUT*0..1]->()
RETURN path
ORDER BY row.rank
