# A hosted portal. docs/hosting.md says how to set the variables, and how to put TLS in front.
name: gait-portal

x-portal: &portal
  build:
    context: ..
    dockerfile: docker/Dockerfile
  environment:
    GAIT_PORTAL_URL: ${GAIT_PORTAL_URL:?the address that people open}
    GAIT_PORTAL_SECRET_KEY: ${GAIT_PORTAL_SECRET_KEY:?50 or more random characters}
    GAIT_PORTAL_DATABASE_URL: postgres://gait:${POSTGRES_PASSWORD:?random letters and digits}@postgres/gait
    GAIT_PORTAL_REDIS_URL: redis://:${REDIS_PASSWORD:?random letters and digits}@redis/0
    GAIT_PORTAL_TIME_ZONE: ${GAIT_PORTAL_TIME_ZONE:-UTC}
    GAIT_PORTAL_REQUEST_RATE: ${GAIT_PORTAL_REQUEST_RATE:-500/second}
    FORWARDED_ALLOW_IPS: "*" # the port is open to this machine only, where the proxy runs
  volumes:
    - files:/data
  depends_on:
    postgres: { condition: service_healthy }
    redis: { condition: service_healthy }
  init: true
  restart: unless-stopped
  cap_drop: [ALL]

services:
  web:
    <<: *portal
    command: [gait-portal, web, --host, 0.0.0.0, --port, "8000", --processes, "2"]
    ports:
      - 127.0.0.1:8000:8000
    healthcheck:
      test:
        - CMD
        - python
        - -c
        - import urllib.request as u; u.urlopen("http://127.0.0.1:8000/api/v1/health/")
      start_period: 60s

  worker:
    <<: *portal
    command: [gait-portal, worker, --workers, "${GAIT_PORTAL_WORKERS:-2}"]
    healthcheck:
      test: [CMD, gait-portal, worker, --check]
      start_period: 60s

  reaper:
    <<: *portal
    command: [gait-portal, reaper]
    healthcheck:
      test: [CMD, gait-portal, reaper, --check]
      start_period: 60s

  postgres:
    image: postgres:17
    environment:
      POSTGRES_USER: gait
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?random letters and digits}
    volumes:
      - database:/var/lib/postgresql/data
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, gait]
      interval: 5s
    restart: unless-stopped

  redis:
    image: redis:7
    # It keeps nothing on disk: the reaper sends lost messages again.
    command: [redis-server, --save, "", --requirepass, "${REDIS_PASSWORD:?random letters and digits}"]
    environment:
      REDISCLI_AUTH: ${REDIS_PASSWORD:?random letters and digits}
    healthcheck:
      test: [CMD-SHELL, redis-cli ping | grep PONG]
      interval: 5s
    restart: unless-stopped

volumes:
  database:
  files:
