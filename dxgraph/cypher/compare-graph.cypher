// Two diseases with the findings that they share and the hallmarks of each, as a picture
// 两种疾病的共同表现和各自特征（图）
WITH '急性胆囊炎' AS first, // :Disease
     '急性胰腺炎' AS second // :Disease
MATCH (a:Disease {name: first}), (b:Disease {name: second})
UNWIND [a, b] AS disease
MATCH path = (finding:Finding)-[fact:INDICATES]->(disease)
WHERE fact.grade = 'hallmark' OR EXISTS { (a)<-[:INDICATES]-(finding)-[:INDICATES]->(b) }
RETURN path
