#!/usr/bin/env bash
# Puts Precedent's guards before a real model: SmolLM2-135M-Instruct on llama.cpp's server.
# Needs Python 3.11, and llama-server on PATH or else micromamba to install it.
set -euo pipefail

here=$(cd "$(dirname "$0")" && pwd)
work=${WORK:-$here/../../target/real-model}
port=${PORT:-18080}
mkdir -p "$work"

if [ -z "${PRECEDENT:-}" ]; then
    cargo build --manifest-path "$here/../../Cargo.toml" --bin precedent
    PRECEDENT=$here/../../target/debug/precedent
fi

PATH=$PATH:$work/llama/bin
if ! command -v llama-server >/dev/null; then
    micromamba create -y -q -p "$work/llama" -c conda-forge 'llama.cpp=*=cpu*'
fi

if [ ! -f "$work/smollm2.gguf" ]; then
    python3 -m venv "$work/python"
    "$work/python/bin/pip" install -q gguf huggingface_hub safetensors
    "$work/python/bin/python" "$here/convert.py" "$work/smollm2.partial"
    mv "$work/smollm2.partial" "$work/smollm2.gguf"
fi

llama-server --model "$work/smollm2.gguf" --host 127.0.0.1 --port "$port" \
    --ctx-size 6144 --parallel 1 --threads "${THREADS:-1}" >"$work/server.log" 2>&1 &
server=$!
trap 'kill "$server"' EXIT
until grep -q 'listening on' "$work/server.log"; do
    kill -0 "$server" || { cat "$work/server.log" >&2; exit 1; }
    sleep 1
done

python3 "$here/trial.py" "$PRECEDENT" "http://127.0.0.1:$port/v1" "$work/replies.jsonl"
