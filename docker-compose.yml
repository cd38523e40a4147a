# Durable Redis, two nodes and a proxy on one port. docs/operations.md explains the variables.

x-node: &node
  build: .
  environment:
    TILTYARD_STORE: redis://redis:6379
    TILTYARD_HOST_KEY: ${TILTYARD_HOST_KEY:?put a TILTYARD_HOST_KEY in .env, as docs/operations.md shows}
    TILTYARD_PUBLIC_URL: ${TILTYARD_PUBLIC_URL:-http://localhost:8765}
  depends_on:
    redis:
      condition: service_healthy
  networks: [default, store]
  restart: unless-stopped
  stop_grace_period: 15s
  ulimits:
    nofile: 65536

services:
  redis:
    image: redis:7.2-alpine
    # A move is on disk before anyone hears of it, and a full Redis refuses new ones rather than forget old ones.
    command: [redis-server, --appendonly, "yes", --appendfsync, always, --maxmemory-policy, noeviction]
    user: redis
    volumes:
      - redis:/data
    healthcheck:
      test: [CMD-SHELL, "redis-cli -p 6379 ping | grep -q PONG"]
      interval: 2s
      start_period: 5m
    networks: [store]
    restart: unless-stopped

  node1: *node
  node2: *node

  proxy:
    image: haproxy:2.6-alpine
    user: haproxy
    environment:
      LISTEN: ":8765"
      HEALTH: 127.0.0.1:8766
      NODE1: node1:8765
      NODE2: node2:8765
      CERTIFICATE: ${TILTYARD_CERTIFICATE:-}
    volumes:
      - ./deploy:/usr/local/etc/haproxy:ro
    working_dir: /usr/local/etc/haproxy
    ports:
      # Only this machine reaches it, until TILTYARD_LISTEN says otherwise.
      - ${TILTYARD_LISTEN:-127.0.0.1}:${TILTYARD_PORT:-8765}:8765
    healthcheck:
      test: [CMD, wget, -q, -O, /dev/null, "http://127.0.0.1:8766/"]
      interval: 10s
    depends_on: [node1, node2]
    restart: unless-stopped
    ulimits:
      nofile: 100000

networks:
  # Redis has no password here: only the nodes can reach it.
  store:
    internal: true

volumes:
  redis:
