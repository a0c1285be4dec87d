# The fleet on one Docker host. docs/fleet.md says how to start and scale it.
# Secrets come from .env, which `sh ops/make-env.sh` writes. None has a default.
name: verifield

x-verifield: &verifield
  build:
    context: .
    dockerfile: ops/Dockerfile
    args:
      EXTRAS: ${EXTRAS:-}
  restart: unless-stopped
  init: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  stop_grace_period: 2m # SIGTERM lets the work in hand finish
  volumes:
    - cache:/home/verifield/.cache
  environment: &environment
    VERIFIELD_STORE: s3://verifield
    VERIFIELD_REDIS_URL: redis://:${REDIS_PASSWORD:?run sh ops/make-env.sh}@redis:6379/0
    VERIFIELD_MONITOR_HOST: 0.0.0.0 # inside the container; the host publishes on loopback only
    AWS_ENDPOINT_URL: http://s3:8333
    AWS_ACCESS_KEY_ID: ${S3_ACCESS_KEY:?run sh ops/make-env.sh}
    AWS_SECRET_ACCESS_KEY: ${S3_SECRET_KEY:?run sh ops/make-env.sh}
    AWS_DEFAULT_REGION: us-east-1
    AWS_EC2_METADATA_DISABLED: "true"
  # Any further VERIFIELD_ setting goes here, such as VERIFIELD_LLM_API_KEY.
  env_file:
    - path: .env
      required: false
  depends_on:
    redis: {condition: service_healthy}
    buckets: {condition: service_completed_successfully}

x-health: &health
  interval: 30s
  timeout: 20s
  start_period: 60s
  retries: 3

services:
  redis:
    image: redis:7.4-alpine
    user: redis
    restart: unless-stopped
    environment:
      LISTEN: 0.0.0.0
      PORT: "6379"
      REDISCLI_AUTH: ${REDIS_PASSWORD:?run sh ops/make-env.sh}
    # The password goes in on standard input, since anyone on the host can read a command line.
    entrypoint:
      - sh
      - -c
      - |
        exec redis-server - <<END
        bind $$LISTEN
        port $$PORT
        requirepass $$REDISCLI_AUTH
        appendonly yes
        appendfsync always
        save ""
        maxmemory-policy noeviction
        END
    volumes: ["redis:/data"]
    ports: ["127.0.0.1:6379:6379"]
    healthcheck:
      <<: *health
      interval: 5s
      test: [CMD-SHELL, "redis-cli -p $$PORT ping | grep -q PONG"]

  s3:
    image: chrislusf/seaweedfs:4.18
    user: "1000:1000"
    restart: unless-stopped
    working_dir: /data
    environment:
      LISTEN: 0.0.0.0
      PORT: "8333"
      AWS_ACCESS_KEY_ID: ${S3_ACCESS_KEY:?run sh ops/make-env.sh}
      AWS_SECRET_ACCESS_KEY: ${S3_SECRET_KEY:?run sh ops/make-env.sh}
    # Only S3 asks for a key, so SeaweedFS's other ports stay inside the container.
    entrypoint:
      - sh
      - -c
      - >-
        exec weed server -dir=. -ip=127.0.0.1 -ip.bind=127.0.0.1 -master.telemetry=false -master.peers=none
        -master.volumeSizeLimitMB=1024 -volume.max=1000 -volume.preStopSeconds=0
        -s3 -s3.ip.bind=$$LISTEN -s3.port=$$PORT -s3.port.iceberg=0 $${WEED_FLAGS:-}
    volumes: ["s3:/data"]
    ports: ["127.0.0.1:8333:8333"]
    healthcheck:
      <<: *health
      interval: 5s
      test: [CMD-SHELL, "wget -q -O /dev/null http://127.0.0.1:$$PORT/status"]

  buckets:
    <<: *verifield
    restart: on-failure:5
    command: [python, ops/create_buckets.py, verifield, inbox]
    depends_on:
      s3: {condition: service_healthy}

  prepare:
    <<: *verifield
    command: [verifield, worker, prepare]
    healthcheck: {<<: *health, test: [CMD, python, -m, workers.health, prepare]}

  ocr:
    <<: *verifield
    command: [verifield, worker, ocr]
    healthcheck: {<<: *health, test: [CMD, python, -m, workers.health, ocr]}

  verify:
    <<: *verifield
    command: [verifield, worker, verify]
    healthcheck: {<<: *health, test: [CMD, python, -m, workers.health, verify]}

  assemble:
    <<: *verifield
    command: [verifield, worker, assemble]
    healthcheck: {<<: *health, test: [CMD, python, -m, workers.health, assemble]}

  sweeper:
    <<: *verifield
    command: [verifield, sweeper]
    ports: ["127.0.0.1:9464:9464"]
    healthcheck: {<<: *health, test: [CMD, python, -m, workers.health, sweeper]}

  ingest:
    <<: *verifield
    command: [verifield, ingest, s3, "s3://inbox"]
    healthcheck: {<<: *health, test: [CMD, python, -m, workers.health, ingest]}

  serve:
    <<: *verifield
    command: [verifield, serve]
    environment:
      <<: *environment
      VERIFIELD_API_HOST: 0.0.0.0
      VERIFIELD_API_TOKEN: ${API_TOKEN:?run sh ops/make-env.sh}
    volumes:
      - cache:/home/verifield/.cache
      - index:/home/verifield/.local
    ports: ["127.0.0.1:8000:8000"]
    healthcheck: {<<: *health, test: [CMD, python, -m, workers.health, serve]}

  flower:
    <<: *verifield
    command: [verifield, flower]
    environment:
      <<: *environment
      VERIFIELD_FLOWER_PASSWORD: ${FLOWER_PASSWORD:?run sh ops/make-env.sh}
    ports: ["127.0.0.1:5555:5555"]
    healthcheck: {<<: *health, test: [CMD, python, -m, workers.health, flower]}

volumes:
  redis:
  s3:
  cache:
  index:
