"""Read dxgraph's graph with py2neo. It needs the extra: pip install ".[py2neo]"."""

from py2neo import Graph

import dxgraph

# This starts the managed server if need be, and knows its port and password.
with dxgraph.connect() as connection:
    address = connection.address

graph = Graph(address.uri, auth=(address.username, address.password), name=address.database)

disease = graph.nodes.match("Disease", name="急性阑尾炎").first()
print(disease["name"], disease["icd10"])
for fact in graph.match((None, disease), r_type="INDICATES"):
    if fact["grade"] == "hallmark":
        print("  hallmark:", fact.start_node["name"])

complications = "MATCH (:Disease {name: $name})-[:HAS_COMPLICATION]->(d) RETURN d.name AS name ORDER BY name"
for row in graph.run(complications, name=disease["name"]).data():
    print("  complication:", row["name"])
