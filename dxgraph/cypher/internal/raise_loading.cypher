MATCH (marker:DxGraph)
SET marker.loading = true
