# One server on a volume:  docker compose up
# Two behind a proxy:      POSTGRES_PASSWORD='...' docker compose --profile cluster up proxy
#
# Both listen on this computer only. To let others in, set PROSE_PUBLISH=0.0.0.0:7700, and PROSE_PUBLIC_URL to
# the address that they type.

x-node: &node
  build: .
  profiles: [cluster]
  restart: unless-stopped
  environment:
    PROSE_DATABASE: postgres://prose@postgres/prose
    # Not in the URL, where characters such as / and @ have a meaning.
    PGPASSWORD: ${POSTGRES_PASSWORD:-}
    PROSE_REDIS: redis://valkey
    PROSE_PUBLIC_URL: ${PROSE_PUBLIC_URL:-http://localhost:7700}
    PROSE_TRUSTED_PROXY: 172.29.77.200
    PROSE_LOG_JSON: "true"
  networks: [cluster]
  depends_on:
    postgres: { condition: service_healthy }
    valkey: { condition: service_started }

services:
  prose:
    build: .
    restart: unless-stopped
    environment:
      PROSE_PUBLIC_URL: ${PROSE_PUBLIC_URL:-http://localhost:7700}
    ports: ["${PROSE_PUBLISH:-127.0.0.1:7700}:7700"]
    volumes: ["data:/data"]

  node1: *node
  node2: *node

  proxy:
    image: nginx:stable-alpine
    profiles: [cluster]
    restart: unless-stopped
    ports: ["${PROSE_PUBLISH:-127.0.0.1:7700}:8080"]
    volumes: ["./deploy/nginx.conf:/etc/nginx/conf.d/default.conf:ro"]
    networks:
      cluster: { ipv4_address: 172.29.77.200 }
    depends_on: [node1, node2]

  postgres:
    image: postgres:17-alpine
    profiles: [cluster]
    restart: unless-stopped
    environment:
      POSTGRES_USER: prose
      # PostgreSQL refuses to start while this is empty.
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:-}
    volumes: ["postgres:/var/lib/postgresql/data"]
    networks: [cluster]
    healthcheck:
      test: [CMD, pg_isready, -h, 127.0.0.1, -U, prose]
      interval: 2s
      retries: 30

  valkey:
    image: valkey/valkey:9-alpine
    profiles: [cluster]
    restart: unless-stopped
    # It only passes messages on, so it has nothing to keep.
    command: [valkey-server, --save, ""]
    networks: [cluster]

networks:
  cluster:
    ipam:
      config: [{ subnet: 172.29.77.0/24, ip_range: 172.29.77.0/25 }]

volumes:
  data:
  postgres:
