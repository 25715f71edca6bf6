// A disease with its telling findings, their examinations and its complications, as a picture
// 疾病的关键证据、检查和并发症（图）
WITH '急性胆囊炎' AS disease // :Disease
MATCH (d:Disease {name: disease})
UNWIND COLLECT {
  MATCH path = (d)<-[fact:INDICATES]-()-[:RESULT_OF*0..1]->() WHERE fact.grade IN ['hallmark', 'exam', 'confirms']
  RETURN path
  UNION
  MATCH path = (d)-[:HAS_COMPLICATION|IS_A]->() RETURN path
} AS path
RETURN path
