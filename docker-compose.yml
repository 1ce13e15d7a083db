# Settings and passwords come from .env. docs/deployment.md has the steps.
name: jobmill

x-jobmill: &jobmill
  build: .
  init: true
  restart: unless-stopped
  read_only: true
  tmpfs: [/tmp]
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  env_file: [{path: .env, required: false}]
  environment:
    SECRET_KEY: ${SECRET_KEY:?set it in .env, as docs/deployment.md shows}
    METRICS_TOKEN: ${METRICS_TOKEN:?set it in .env, as docs/deployment.md shows}
    DATABASE_URL: postgresql://jobmill:${POSTGRES_PASSWORD:-}@postgres/jobmill
    REDIS_URL: redis://:${REDIS_PASSWORD:-}@redis
    MONGODB_URI: ${MONGODB_URI:-mongodb://jobmill:${MONGODB_PASSWORD:-}@mongodb}
    # These override .env, whose paths are the host's.
    JOBMILL_HOME: /var/lib/jobmill
    PENDING_DIR: /var/lib/jobmill/data/pending
    PROCESSED_DIR: /var/lib/jobmill/data/processed
    FAILED_DIR: /var/lib/jobmill/data/failed
  volumes: ["${DELIVERY_FOLDER:-deliveries}:/var/lib/jobmill/data"]
  # Nothing waits for MongoDB: the mirror catches up.
  depends_on:
    migrate: {condition: service_completed_successfully}
    redis: {condition: service_healthy}

x-check: &check {interval: 30s, timeout: 20s, start_period: 60s}

x-worker: &worker
  <<: *jobmill
  stop_grace_period: 40s  # Running tasks get TASK_DRAIN_SECONDS to end.
  # A large feed is downloaded to /tmp, so that is a volume here rather than memory.
  tmpfs: []
  volumes: ["${DELIVERY_FOLDER:-deliveries}:/var/lib/jobmill/data", /tmp]
  healthcheck: {<<: *check, test: [CMD, jobmill, healthcheck, worker]}

services:
  migrate:
    <<: *jobmill
    command: [migrate, --no-input]
    restart: "no"
    depends_on:
      postgres: {condition: service_healthy}

  web:
    <<: *jobmill
    command: [serve, --host, 0.0.0.0, --port, "8000"]
    ports: ["${WEB_ADDRESS:-127.0.0.1:8000}:8000"]
    healthcheck:
      <<: *check
      test: [CMD, python, -c, "import urllib.request as r; r.build_opener(r.ProxyHandler({})).open('http://127.0.0.1:8000/readyz')"]

  # Imports and your own actors. Add more with `--scale worker=4`.
  worker:
    <<: *worker
    command: [rundramatiq, --exclude-queues, system, delivery]

  # Ticks, deliveries and the mirror, which must not wait behind imports.
  urgent-worker:
    <<: *worker
    command: [rundramatiq, --processes, "1", --queues, system, delivery]

  scheduler:
    <<: *jobmill
    command: [runscheduler]
    healthcheck: {<<: *check, test: [CMD, jobmill, healthcheck, scheduler]}

  postgres:
    image: postgres:17
    restart: unless-stopped
    command: [postgres, --max_connections=300, --shared_buffers=512MB, --work_mem=32MB, --max_wal_size=2GB, --random_page_cost=1.1, --jit=off]
    shm_size: 256mb
    stop_grace_period: 60s
    environment:
      POSTGRES_USER: jobmill
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it in .env, as docs/deployment.md shows}
    volumes: ["postgres:/var/lib/postgresql/data"]
    # Over TCP, because the server that first fills the volume listens on its socket alone.
    healthcheck: {<<: *check, interval: 5s, test: [CMD, pg_isready, --host=127.0.0.1, --username=jobmill]}

  # It holds only wake-ups, so it saves nothing.
  redis:
    image: redis:8
    restart: unless-stopped
    command: [redis-server, --save, "", --requirepass, "${REDIS_PASSWORD:?set it in .env, as docs/deployment.md shows}"]
    environment:
      REDISCLI_AUTH: ${REDIS_PASSWORD:-}
    healthcheck: {<<: *check, interval: 5s, test: [CMD-SHELL, redis-cli ping | grep -q PONG]}

  mongodb:
    image: mongo:8.0
    restart: unless-stopped
    command: [mongod, --quiet, --wiredTigerCacheSizeGB=0.5]
    environment:
      # The image sets this to 0, and with that MongoDB 8 refuses to start on Linux 6.19 and later.
      GLIBC_TUNABLES: glibc.pthread.rseq=1
      MONGO_INITDB_ROOT_USERNAME: jobmill
      MONGO_INITDB_ROOT_PASSWORD: ${MONGODB_PASSWORD:?set it in .env, as docs/deployment.md shows}
    volumes: ["mongodb:/data/db"]
    healthcheck: {<<: *check, test: [CMD, mongosh, --quiet, --eval, "db.runCommand({ping: 1})"]}

  prometheus:
    profiles: [monitoring]
    image: prom/prometheus:v3.5.0
    restart: unless-stopped
    secrets: [metrics_token]
    volumes: ["./deploy/prometheus:/etc/prometheus:ro", "prometheus:/prometheus"]
    ports: ["127.0.0.1:9090:9090"]
    healthcheck: {<<: *check, test: [CMD, wget, -q, --spider, "http://127.0.0.1:9090/-/ready"]}

  grafana:
    profiles: [monitoring]
    image: grafana/grafana:12.1.0
    restart: unless-stopped
    environment:
      GF_SECURITY_ADMIN_PASSWORD: ${GRAFANA_PASSWORD:?set it in .env, as docs/deployment.md shows}
      GF_DASHBOARDS_DEFAULT_HOME_DASHBOARD_PATH: /etc/grafana/dashboards/jobmill.json
    volumes:
      - ./deploy/grafana/datasource.yml:/etc/grafana/provisioning/datasources/jobmill.yml:ro
      - ./deploy/grafana/provider.yml:/etc/grafana/provisioning/dashboards/jobmill.yml:ro
      - ./deploy/grafana/dashboard.json:/etc/grafana/dashboards/jobmill.json:ro
      - grafana:/var/lib/grafana
    ports: ["127.0.0.1:3001:3000"]
    healthcheck: {<<: *check, test: [CMD, wget, -q, --spider, "http://127.0.0.1:3000/api/health"]}

secrets:
  metrics_token: {environment: METRICS_TOKEN}

volumes:
  deliveries:
  grafana:
  mongodb:
  postgres:
  prometheus:
