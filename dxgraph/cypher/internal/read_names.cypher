MATCH (node:<<labels>>) WHERE node.name IS :: STRING NOT NULL
RETURN head([label IN labels(node) WHERE label IN $labels]) AS label, collect([node.name, id(node)]) AS nodes
