// Only the mutate mode says whether it converged and keeps the scores too.
CALL gds.pageRank.mutate($name, {
  sourceNodes: $sources, relationshipWeightProperty: 'weight', dampingFactor: $damping,
  maxIterations: $iterations, tolerance: $tolerance, mutateProperty: 'score', concurrency: 1, logProgress: false
})
YIELD didConverge
CALL gds.graph.nodeProperty.stream($name, 'score') YIELD nodeId, propertyValue
RETURN didConverge AS converged, collect(nodeId) AS ids, collect(propertyValue) AS scores
