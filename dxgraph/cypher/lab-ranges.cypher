// An indicator's ranges for each sex and age
// 指标按性别和年龄的参考范围
WITH '血红蛋白' AS indicator // :Indicator
MATCH (i:Indicator {name: indicator})-[has:HAS_RANGE]->(r:Range)
RETURN r.sex AS sex, r.age_min AS age_min, r.age_max AS age_max, i.unit AS unit, r.cutoffs AS cutoffs,
       r.cutoff_names AS cutoff_names, r.standard AS standard, coalesce(has.source, 'user') AS source
ORDER BY source, coalesce(age_min, 0), sex
