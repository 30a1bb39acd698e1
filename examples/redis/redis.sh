#!/usr/bin/env bash
# Looks after one Redis server on loopback, whose files are in REDIS_DIR.
set -euo pipefail
cd "${REDIS_DIR:?}"
port=${REDIS_PORT:?}

start() {
  : >redis.log
  redis-server ./redis.conf --bind 127.0.0.1 --port "$port" --save '' --daemonize yes \
    --pidfile "$PWD/redis.pid" --logfile "$PWD/redis.log"
  for _ in {1..200}; do
    grep -q 'Ready to accept connections' redis.log && return
    sleep 0.05
  done
  cat redis.log >&2
  return 1
}

# A server that is out of connections cannot be sent SHUTDOWN.
stop() {
  [[ -f redis.pid ]] || return 0
  kill "$(<redis.pid)" || return 0
  while [[ -f redis.pid ]]; do sleep 0.05; done
  # The port is closed a moment after the pid file goes.
  sleep 0.2
}

case $1 in
  stop) stop ;;
  restart) stop && start ;;
  maxclients)
    others=$(grep -v '^maxclients ' redis.conf || true)
    printf '%s\nmaxclients %s\n' "$others" "$2" >redis.conf
    stop && start
    ;;
  # Redis keeps 32 file descriptors for itself.
  has-room-for) [[ $(ulimit -n) == unlimited ]] || (($(ulimit -n) >= $2 + 32)) ;;
  ping) [[ $(redis-cli -h 127.0.0.1 -p "$port" ping) == PONG ]] ;;
  version) redis-server --version | sed 's/.* v=\([^ ]*\).*/\1/' ;;
  config) cat redis.conf ;;
  *) echo "unknown command: $1" >&2 && exit 2 ;;
esac
