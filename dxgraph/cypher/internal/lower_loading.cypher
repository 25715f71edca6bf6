// Setting it first takes the lock, which waits for a running load.
MATCH (marker:DxGraph)
SET marker.loading = false
REMOVE marker.loading
