// A disease's code, urgency, course, limits of sex and age, and aliases
// 疾病的编码、紧急程度和别名
WITH '胃癌' AS disease // :Disease
MATCH (d:Disease {name: disease})
RETURN d.name AS disease, d.icd10 AS icd10, d.urgency AS urgency, d.course AS course, d.sex AS sex,
       d.age_min AS age_min, d.age_max AS age_max, d.prevalence AS prevalence,
       COLLECT { MATCH (alias:Alias)-[:NAMES]->(d) RETURN DISTINCT alias.name AS name ORDER BY name } AS aliases
