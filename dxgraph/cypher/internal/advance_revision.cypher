MATCH (marker:DxGraph)
SET marker.revision = coalesce(marker.revision, 0) + 1
