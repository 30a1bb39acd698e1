#!/usr/bin/env bash
# Runs a real Redis server out of client connections three times, and lets Precedent respond.
# Arguments are passed on to `precedent respond`. Nothing touches your own memory or servers.
set -euo pipefail

example=$(cd "$(dirname "$0")" && pwd)
REDIS_DIR=$(mktemp -d)
export REDIS_DIR REDIS_PORT=${REDIS_PORT:-6399} PRECEDENT_DB=$REDIS_DIR/memory.db
respond=("${PRECEDENT:-precedent}" respond --playbook "$example/playbook.toml" --unattended "$@")

clean_up() {
  rm -f "$REDIS_DIR/working"
  "$example/redis.sh" stop
  wait
  rm -rf "$REDIS_DIR"
}
trap clean_up EXIT

# Holds a connection while it waits for a job, and reconnects when it loses it.
worker() {
  while [[ -f $REDIS_DIR/working ]]; do
    redis-cli -h 127.0.0.1 -p "$REDIS_PORT" blpop jobs 0 &>/dev/null || true
    sleep 0.1
  done
}

deploy() {
  printf '%s\n' "$@" >"$REDIS_DIR/redis.conf"
  "$example/redis.sh" restart
}

page() {
  while "$example/redis.sh" ping 2>/dev/null; do sleep 0.1; done
  printf '\n=== %s\n' "$1" >&2
  "${respond[@]}" "$2"
}

deploy 'maxclients 4'
touch "$REDIS_DIR/working"
for _ in {1..6}; do worker & done
page 'Six workers, four connections, and no memory' \
  'Redis refuses new connections: ERR max number of clients reached'

deploy 'maxclients 4'
page 'A deploy puts the old limit back' \
  'Workers cannot connect to Redis, ERR max number of clients reached'

deploy 'maxclients 4' 'maxmemory 64mb'
page 'The same again, with a changed config' \
  'ERR max number of clients reached when connecting to Redis'
