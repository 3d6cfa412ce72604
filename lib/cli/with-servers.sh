#!/bin/sh
# Usage: with-servers.sh FOLDER COMMAND...
# Starts Ollama and llama-server on free loopback ports with a small real model, runs COMMAND with
# their addresses in OLLAMA_URL and LLAMA_URL and the model's name in MODEL, then stops them.
# ROUTER_URL is a second llama-server in router mode, which loads the model only if it is asked to.
# What is missing is fetched into FOLDER, unless OLLAMA or LLAMA names an installation's prefix.
set -eu
mkdir -p "$1"
work=$(cd "$1" && pwd)
shift
source=${HF_ENDPOINT:-https://huggingface.co}/HuggingFaceTB/SmolLM2-135M-Instruct/resolve/main
export MODEL=smollm2-135m-instruct

# Each gets a prefix of its own: both ship a libggml, and Ollama crashes on llama.cpp's.
provide() { # prefix, program, package
    [ -x "$1/bin/$2" ] && return
    case $1 in "$work"/*) ;; *) echo "There is no $1/bin/$2." >&2 && exit 2 ;; esac
    command -v micromamba >/dev/null ||
        { echo "Install micromamba, or give OLLAMA=prefix and LLAMA=prefix." >&2 && exit 2; }
    echo "Fetching $3"
    micromamba create -q -y -p "$1" -c conda-forge "$3" >/dev/null
}
ollama=${OLLAMA:-$work/ollama} llama=${LLAMA:-$work/llama}
provide "$ollama" ollama 'ollama=0.24.0=cpu*'
provide "$llama" llama-server 'llama.cpp=9222=cpu*'

mkdir -p "$work/model" "$work/home"
for file in config.json generation_config.json special_tokens_map.json tokenizer.json \
    tokenizer_config.json model.safetensors; do
    [ -f "$work/model/$file" ] && continue
    echo "Fetching $file"
    curl -fsSL --retry 3 -o "$work/download" "$source/$file"
    mv "$work/download" "$work/model/$file"
done

servers=
trap 'kill $servers 2>/dev/null; wait' EXIT
trap 'exit 130' INT TERM
address() { # process, log: waits until the server says where it listens
    for second in $(seq 120); do
        sed -n 's/.*istening on.*\(127\.0\.0\.1:[0-9]*\).*/http:\/\/\1/p' "$2" | grep . && return
        kill -0 "$1" 2>/dev/null || break
        sleep 1
    done
    echo "A server did not start. The end of $2:" >&2
    tail "$2" >&2
    return 1
}

: > "$work/ollama.log"
HOME=$work/home OLLAMA_MODELS=$work/home/models OLLAMA_NO_CLOUD=1 OLLAMA_HOST=127.0.0.1:0 \
    "$ollama/bin/ollama" serve > "$work/ollama.log" 2>&1 &
servers=$!
OLLAMA_URL=$(address $! "$work/ollama.log")
client() {
    HOME=$work/home OLLAMA_HOST=$OLLAMA_URL "$ollama/bin/ollama" "$@"
}
if ! client show "$MODEL" >/dev/null 2>&1; then
    printf 'FROM .\nPARAMETER num_thread 1\n' > "$work/model/Modelfile"
    client create "$MODEL" -f "$work/model/Modelfile" > "$work/create.log" 2>&1 ||
        { tail "$work/create.log" >&2 && exit 1; }
fi

# llama-server reads the GGUF file that Ollama's import made.
mkdir -p "$work/routed"
ln -sf "$(client show --modelfile "$MODEL" | sed -n 's/^FROM //p')" "$work/routed/$MODEL.gguf"
: > "$work/llama.log"
"$llama/bin/llama-server" --host 127.0.0.1 --port 0 --threads 1 --parallel 1 --ctx-size 2048 \
    --alias "$MODEL" --model "$work/routed/$MODEL.gguf" > "$work/llama.log" 2>&1 &
servers="$servers $!"
LLAMA_URL=$(address $! "$work/llama.log")

: > "$work/router.log"
HOME=$work/home LLAMA_CACHE=$work/home/llama "$llama/bin/llama-server" --host 127.0.0.1 --port 0 \
    --threads 1 --parallel 1 --ctx-size 2048 --models-dir "$work/routed" > "$work/router.log" 2>&1 &
servers="$servers $!"
ROUTER_URL=$(address $! "$work/router.log")

export OLLAMA_URL LLAMA_URL ROUTER_URL
"$@"
