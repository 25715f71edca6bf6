// What a disease leads to, within two steps, as a picture
// 并发症及其并发症（图）
WITH '肝硬化' AS disease // :Disease
MATCH path = (:Disease {name: disease})-[:HAS_COMPLICATION*1..2]->(:Disease)
RETURN path
