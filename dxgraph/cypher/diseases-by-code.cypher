// The diseases whose ICD-10 code begins so
// 按 ICD-10 编码查疾病
WITH 'K35' AS code // the start of a code
WITH toUpper(replace(trim(normalize(toString(code), NFKC)), '.', '')) AS code
MATCH (d:Disease) WHERE toUpper(replace(toStringOrNull(d.icd10), '.', '')) STARTS WITH code
RETURN d.icd10 AS icd10, d.name AS disease, d.urgency AS urgency
ORDER BY icd10, disease
