// `labels` lists the labels that are ours in this database.
MERGE (marker:DxGraph {schema_version: $version})
SET marker.revision = coalesce(marker.revision, 0) + 1
SET marker.labels = [label IN coalesce(marker.labels, []) WHERE NOT label IN $labels] + $labels
