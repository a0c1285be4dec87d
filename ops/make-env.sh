#!/bin/sh
# Adds to .env a new random value for each secret that docker-compose.yml needs and that isn't there yet.
set -eu

umask 077
touch .env
chmod 600 .env
[ -z "$(tail -c 1 .env)" ] || echo >>.env
for name in REDIS_PASSWORD S3_ACCESS_KEY S3_SECRET_KEY FLOWER_PASSWORD API_TOKEN; do
    grep -q "^$name=" .env || echo "$name=$(od -An -N20 -tx1 /dev/urandom | tr -d ' \n')" >>.env
done
