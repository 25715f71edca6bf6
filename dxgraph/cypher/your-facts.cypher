// The concepts and facts that you added, changed or deleted
// 你添加、修改和删除的知识
WITH '' AS text // part of a name at either end, or empty for all
OPTIONAL MATCH (marker:DxGraph)
WITH toLower(toString(text)) AS text, coalesce(marker.labels, []) + ['Alias', 'Disease', 'Element', 'Examination', 'Finding', 'Indicator', 'Range', 'Syndrome', 'Term'] AS known
WITH text, [label IN known WHERE NOT label STARTS WITH 'Saved' AND NOT label ENDS WITH 'Vector' AND label <> 'Source'] AS ours,
     COLLECT { MATCH (s:Source) WHERE 'baseline' IN keys(s) RETURN s.name } AS compared
CALL (ours, compared) {
  // Each node and fact meets the lines of the sources' baselines that are about it.
  CALL (ours) {
    MATCH (n) WITH n, head([label IN labels(n) WHERE label IN ours]) AS label WHERE label IS NOT NULL
    RETURN label + ' ' + coalesce(n.key, elementId(n)) AS subject, n AS item, properties(n) AS stored, null AS old
    UNION ALL
    MATCH (a) WITH a, head([label IN labels(a) WHERE label IN ours]) AS label WHERE label IS NOT NULL
    MATCH (a)-[fact]->(b) WHERE NOT type(fact) STARTS WITH 'SAVED_'
    RETURN coalesce(label + ' ' + a.key + ' ' + type(fact) + ' ' + head([label IN labels(b) WHERE label IN ours]) + ' ' + b.key + ' ' + fact.source,
                    elementId(fact)) AS subject, fact AS item, properties(fact) AS stored, null AS old
    UNION ALL
    // Last, since Neo4j is slow to read a list of numbers once it has read so long a text.
    MATCH (s:Source) UNWIND split(s.baseline, '\n') AS line
    WITH s.name AS source, split(line, '\t')[..-1] AS cells WHERE cells <> []
    WITH *, split(cells[0], ' ') AS words
    RETURN cells[0] + CASE size(words) WHEN 2 THEN '' ELSE ' ' + source END AS subject, null AS item, null AS stored, [source] + cells[1..] AS old
  }
  WITH subject, collect(CASE WHEN item IS NOT NULL THEN [item, stored] END) AS items, collect(old) AS olds
  UNWIND CASE items WHEN [] THEN [null] ELSE items END AS entry
  WITH subject, olds, entry[0] AS item, entry[1] AS stored
  WITH *, [field IN keys(stored) WHERE NOT field IN ['source', 'sources', 'key', 'pinned', 'description'] | field + '=' + replace(replace(substring(
      reduce(s = '', value IN [] + stored[field] | s + '|' + toString(value)), 1), '\t', ' '), '\n', ' ')] AS fields
  WHERE item IS NULL OR size(olds) <> 1 OR size(olds[0]) <> size(fields) + 1 OR any(f IN fields WHERE NOT f IN olds[0]) OR stored.pinned IS NOT NULL
  // Of a node's sources, the strongest that has a field supplies it. Its name may be that of any of them.
  WITH *, reduce(stated = [], old IN CASE WHEN stored.sources IS NULL THEN olds
                                          ELSE [source IN stored.sources | head([old IN olds WHERE old[0] = source])] END |
    stated + [f IN coalesce(old[1..], []) WHERE none(s IN stated WHERE s STARTS WITH split(f, '=')[0] + '=')]) AS stated
  WITH *, [f IN fields WHERE split(f, '=')[0] IN stored.pinned OR NOT (f IN stated OR f STARTS WITH 'name=' AND any(old IN olds WHERE f IN old))] AS new
  WITH *, [f IN stated WHERE item IS NULL OR NOT f IN fields AND (NOT f STARTS WITH 'name=' OR any(n IN new WHERE n STARTS WITH 'name='))] AS gone
  WITH *, CASE WHEN item IS NULL THEN 'deleted'
               WHEN 'user' IN stored.sources THEN 'added'
               WHEN olds = [] THEN CASE WHEN all(source IN coalesce(stored.sources, [] + stored.source, []) WHERE source IN compared) THEN 'added' END
               WHEN new <> [] OR gone <> [] THEN 'changed' END AS change
  WHERE change IS NOT NULL
  WITH collect({words: split(subject, ' '), item: item, stored: stored, change: change, was: CASE WHEN olds <> [] THEN [olds[0][0]] + gone END}) AS edits
  WITH edits, [edit IN edits WHERE edit.item IS NULL AND size(edit.words) = 2 | edit.words] AS deleted
  UNWIND edits AS edit
  WITH edit, edit.item AS item, edit.words AS words
  // The facts of a deleted node went with it.
  WHERE item IS NOT NULL OR size(words) = 2 OR NOT (words[..2] IN deleted OR words[3..5] IN deleted)
  WITH edit, item, words, item IS :: RELATIONSHIP NOT NULL AS is_fact
  RETURN edit, CASE WHEN is_fact THEN type(item) WHEN size(words) = 2 THEN ':' + words[0] ELSE words[2] END AS relation,
         CASE WHEN is_fact THEN [startNode(item).name, endNode(item).name]
              WHEN item IS NOT NULL THEN [item.name]
              WHEN size(words) = 2 THEN [f IN edit.was WHERE f STARTS WITH 'name=' | substring(f, 5)]
              ELSE [end IN [words[..2], words[3..5]] | coalesce(head(COLLECT {
                MATCH (n:Alias|Disease|Element|Examination|Finding|Indicator|Range|Syndrome|Term {key: end[1]})
                WHERE end[0] IN labels(n) RETURN n.name }), end[1])] END AS names
  UNION ALL
  MATCH (s:Source) WHERE s.loaded IS NOT NULL AND NOT s.name IN compared
  RETURN {change: '未比较 not compared: run `dxgraph load`'} AS edit, ':Source' AS relation, [s.name] AS names
}
WITH edit, relation, [name IN names | split(toStringOrNull(name), ' #')[0]] AS names
WHERE text = '' OR relation = ':Source' OR any(name IN names WHERE toLower(name) CONTAINS text)
RETURN names[0] AS start, relation, names[1] AS end, edit.stored AS properties, edit.change AS change, edit.was AS was
ORDER BY start, relation, end, change
