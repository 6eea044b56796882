# ROLLCALL_AUTH_ADMIN_KEYS=... docker compose -f deploy/compose.yaml up
name: rollcall

services:
  rollcall:
    image: rollcall:2.0.0
    build:
      context: ..
      dockerfile: src/main/docker/Dockerfile.native
    environment:
      QUARKUS_REDIS_HOSTS: redis://redis:6379
      ROLLCALL_AUTH_ADMIN_KEYS: ${ROLLCALL_AUTH_ADMIN_KEYS:?choose a key, for example with openssl rand -hex 24}
      ROLLCALL_AUTH_WRITE_KEYS: ${ROLLCALL_AUTH_WRITE_KEYS:-}
      ROLLCALL_AUTH_READ_KEYS: ${ROLLCALL_AUTH_READ_KEYS:-}
      ROLLCALL_AUTH_INGEST_KEYS: ${ROLLCALL_AUTH_INGEST_KEYS:-}
      ROLLCALL_AUTH_ANALYST_KEYS: ${ROLLCALL_AUTH_ANALYST_KEYS:-}
      ROLLCALL_AUTH_MODERATE_KEYS: ${ROLLCALL_AUTH_MODERATE_KEYS:-}
      ROLLCALL_AUTH_BACKUP_KEYS: ${ROLLCALL_AUTH_BACKUP_KEYS:-}
    ports:
      - 127.0.0.1:8080:8080
    volumes:
      - rollcall:/data
      # Uploads wait here. In a tmpfs they would count towards mem_limit.
      - /tmp
    read_only: true
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    mem_limit: 512m
    stop_grace_period: 60s
    restart: unless-stopped
    # So that Redis stops last, and the journal can drain into it.
    depends_on:
      - redis

  redis:
    image: redis:8
    command: [redis-server, --appendonly, "yes", --maxmemory-policy, noeviction]
    volumes:
      - redis:/data
    restart: unless-stopped

volumes:
  rollcall:
  redis:
