// Any write takes the node's lock until the transaction ends.
MATCH (marker:DxGraph)
SET marker.lock = true
REMOVE marker.lock
RETURN marker.loading AS loading
