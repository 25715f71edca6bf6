// A TCM syndrome with its elements and findings, as a picture
// 证候、证素和四诊表现（图）
WITH '肝胃不和证' AS syndrome // :Syndrome
MATCH path = (:Syndrome {name: syndrome})-[:HAS_ELEMENT|SEEN_IN]-()
RETURN path
