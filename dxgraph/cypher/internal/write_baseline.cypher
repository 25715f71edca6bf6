MATCH (source:Source {name: $name})
SET source.baseline = $baseline
