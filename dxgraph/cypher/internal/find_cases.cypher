MATCH (saved:SavedCase) WHERE $ids IS NULL OR saved.id IN $ids OR saved.key IN $ids
RETURN saved.id AS id, saved.key AS key
