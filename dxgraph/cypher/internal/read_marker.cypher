MATCH (marker:DxGraph)
RETURN properties(marker) AS marker
ORDER BY marker.schema_version DESC LIMIT 1
