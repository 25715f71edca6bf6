// The findings that an indicator measures, and the diseases that they support
// 一个指标异常提示哪些疾病
WITH '血淀粉酶' AS indicator // :Indicator
MATCH (:Indicator {name: indicator})<-[measure:MEASURED_BY]-(finding:Finding)
RETURN finding.name AS finding, measure.direction AS direction, measure.threshold AS threshold,
       COLLECT { MATCH (finding)-[fact:INDICATES]->(d:Disease) WHERE coalesce(fact.when, 'present') = 'present'
                 RETURN DISTINCT d.name AS name ORDER BY name } AS diseases
ORDER BY finding
