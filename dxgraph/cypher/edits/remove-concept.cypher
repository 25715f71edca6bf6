// Remove a finding or a disease that you added, with its evidence and aliases
// 删除你自己添加的表现或疾病
WITH '示例病' AS name // its exact name
WITH trim(name) AS name
WITH name, COLLECT { MATCH (concept:Finding|Disease {name: name}) RETURN concept } AS concepts
WITH name, concepts, [concept IN concepts WHERE concept.sources IS NULL
                      AND NOT EXISTS { (concept)-[fact]-() WHERE fact.source IS NOT NULL }] AS yours
CALL (yours) {
  UNWIND yours AS concept
  WITH concept, [(word:Alias)-[:NAMES]->(concept) WHERE word.sources IS NULL AND COUNT { (word)--() } = 1 | word] AS words
  FOREACH (node IN [concept] + words | DETACH DELETE node)
}
RETURN CASE WHEN yours <> [] THEN '已删除 Removed: ' + name
            WHEN concepts = [] THEN '未找到，无需删除 Not found, so there is nothing to remove: ' + name
            ELSE '× 来源文件用到它，未删除 A loaded source defines or uses ' + name + ', so it stays' END AS result
