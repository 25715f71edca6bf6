CREATE VECTOR INDEX <<name>> IF NOT EXISTS FOR (node:<<label>>) ON node.vector
OPTIONS {indexConfig: {`vector.dimensions`: $dimensions, `vector.similarity_function`: 'cosine'}}
