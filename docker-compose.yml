# Neo4j with GDS, for those who prefer a container to the managed server. See docs/server.md.
services:
  neo4j:
    image: neo4j:5.26.30-community
    restart: unless-stopped
    # Neo4j writes a checkpoint as it stops, and Docker would kill it after 10 s.
    stop_grace_period: 90s
    # While NEO4J_PLUGINS is set, the image downloads its GDS release (2.13) at every start. So it is set only until
    # the volume holds a whole download for this version of Neo4j.
    entrypoint:
      - tini
      - -g
      - --
      - bash
      - -euc
      - |
        if [ ! -e "/plugins/for-$$NEO4J_TARBALL.done" ]; then
          rm -f /plugins/graph-data-science.jar /plugins/for-*.done
          NEO4J_PLUGINS='["graph-data-science"]' /startup/docker-entrypoint.sh true
          test -s /plugins/graph-data-science.jar
          touch "/plugins/for-$$NEO4J_TARBALL.done"
        fi
        exec /startup/docker-entrypoint.sh neo4j
    ports:
      - "127.0.0.1:${DXGRAPH_BOLT_PORT:-7687}:7687"
      - "127.0.0.1:${DXGRAPH_HTTP_PORT:-7474}:7474"
    environment:
      NEO4J_AUTH: "neo4j/${NEO4J_PASSWORD:?Set NEO4J_PASSWORD to a password of at least 8 characters}"
      NEO4J_dbms_security_procedures_unrestricted: gds.*
      NEO4J_server_memory_heap_max__size: 2g
      NEO4J_server_memory_pagecache_size: 256m
      NEO4J_dbms_usage__report_enabled: "false"
      NEO4J_client_allow__telemetry: "false"
    volumes:
      - data:/data
      - plugins:/plugins
    healthcheck:
      # The password goes through the environment, so that it stays out of the process list.
      test:
        - CMD-SHELL
        - NEO4J_USERNAME=neo4j NEO4J_PASSWORD="$${NEO4J_AUTH#*/}" cypher-shell "RETURN gds.version()"
      interval: 15s
      timeout: 20s
      retries: 5
      start_period: 120s

volumes:
  data:
  plugins:
