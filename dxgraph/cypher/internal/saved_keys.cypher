MATCH (saved:SavedCase) WHERE saved.key IN $keys AND (saved.text IS NOT NULL) = $with_text
RETURN collect(saved.key) AS keys
