// The TCM elements that a set of findings suggests, by summed weight
// 一组四诊表现提示哪些证素
WITH ['嗳气', '胁痛', '脉弦'] AS findings // :Finding
MATCH (finding:Finding)-[vote:SUGGESTS]->(element:Element) WHERE finding.name IN findings AND vote.weight IS NOT NULL
WITH element, finding, vote ORDER BY finding.name, vote.source IS NOT NULL, vote.source STARTS WITH 'bundled-'
WITH element, finding, head(collect(vote.weight)) AS weight
RETURN element.kind AS kind, element.name AS element, sum(weight) AS weight, collect(finding.name) AS findings
ORDER BY kind, weight DESC, element
