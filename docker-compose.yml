# A hub on PostgreSQL and Redis. docs/deployment.md says how to make the .env file that it needs.
name: leeway

services:
  hub:
    build: .
    init: true
    restart: unless-stopped
    command:
      [leeway, hub, --host, 0.0.0.0, --public-url, '${LEEWAY_PUBLIC_URL:?Set it to where machines reach the hub}']
    environment:
      LEEWAY_OWNER_TOKEN: ${LEEWAY_OWNER_TOKEN:?Set it to a long random secret}
      LEEWAY_DATABASE_URL: postgres://leeway:${POSTGRES_PASSWORD:?Set it to a long random secret}@postgres/leeway
      LEEWAY_REDIS_URL: redis://:${REDIS_PASSWORD:?Set it to a long random secret}@redis
    ports: ['7433:7433']
    volumes: [hub:/data]
    depends_on:
      postgres: { condition: service_healthy }
      redis: { condition: service_healthy }

  postgres:
    image: postgres:17-bookworm
    restart: unless-stopped
    environment:
      POSTGRES_USER: leeway
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD}
    volumes: [postgres:/var/lib/postgresql/data]
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, leeway]
      interval: 5s
      retries: 12

  # It holds only jobs and hints that the hub can make again, so it keeps nothing on disk.
  redis:
    image: redis:7-bookworm
    restart: unless-stopped
    command: [redis-server, --requirepass, '${REDIS_PASSWORD}', --save, '', --maxmemory-policy, noeviction]
    environment:
      REDISCLI_AUTH: ${REDIS_PASSWORD}
    healthcheck:
      test: [CMD-SHELL, 'redis-cli ping | grep -q PONG']
      interval: 5s
      retries: 12

volumes:
  hub:
  postgres:
