// Advancing the revision tells readers that what they were reading has changed.
MATCH (marker:DxGraph)
SET marker.revision = coalesce(marker.revision, 0) + 1
WITH count(*) AS markers
UNWIND $sources AS properties
MERGE (source:Source {name: properties.name})
SET source += properties, source.baseline = null
