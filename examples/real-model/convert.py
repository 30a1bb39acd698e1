"""Downloads SmolLM2-135M-Instruct, and rewrites it as the GGUF file that llama.cpp loads."""

import json
import sys
from pathlib import Path
from typing import Any

import gguf
import numpy as np
import safetensors
from huggingface_hub import hf_hub_download
from numpy.typing import NDArray

REPOSITORY = "HuggingFaceTB/SmolLM2-135M-Instruct"

Json = dict[str, Any]
Weights = NDArray[np.float32]


def fetch(name: str) -> bytes:
    return Path(hf_hub_download(REPOSITORY, name)).read_bytes()


def write_shape(writer: gguf.GGUFWriter, config: Json) -> None:
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_rope_freq_base(config["rope_theta"])


def write_tokenizer(writer: gguf.GGUFWriter, config: Json) -> None:
    tokenizer = json.loads(fetch("tokenizer.json"))
    vocabulary, merges = tokenizer["model"]["vocab"], tokenizer["model"]["merges"]
    tokens = sorted(vocabulary, key=vocabulary.get)
    special = {token["content"] for token in tokenizer["added_tokens"]}
    kinds = [gguf.TokenType.CONTROL if t in special else gguf.TokenType.NORMAL for t in tokens]
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list(tokens)
    writer.add_token_types(kinds)
    writer.add_token_merges([m if isinstance(m, str) else " ".join(m) for m in merges])
    writer.add_bos_token_id(config["bos_token_id"])
    writer.add_eos_token_id(config["eos_token_id"])
    writer.add_add_bos_token(False)
    writer.add_chat_template(json.loads(fetch("tokenizer_config.json"))["chat_template"])


def widen(tensor: Json) -> Weights:
    """NumPy has no bfloat16, which is the upper half of a float32."""
    halves = np.frombuffer(tensor["data"], dtype=np.uint16).astype(np.uint32)
    return (halves << 16).view(np.float32).reshape(tensor["shape"])


def interleave(weights: Weights, heads: int) -> Weights:
    """llama.cpp rotates neighbouring rows, where Transformers rotates the halves of a head."""
    halves = weights.reshape(heads, 2, -1, weights.shape[1])
    return halves.transpose(0, 2, 1, 3).reshape(weights.shape)


def write_weights(writer: gguf.GGUFWriter, config: Json) -> None:
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    heads = {"q_proj": config["num_attention_heads"], "k_proj": config["num_key_value_heads"]}
    eight_bit = gguf.GGMLQuantizationType.Q8_0
    tensors = safetensors.deserialize(fetch("model.safetensors"))  # type: ignore[no-untyped-call]
    for name, tensor in tensors:
        layer, weights = name.removesuffix(".weight"), widen(tensor)
        if count := heads.get(layer.rpartition(".")[2]):
            weights = interleave(weights, count)
        target = f"{names.get_name(layer)}.weight"
        if weights.ndim == 1:
            writer.add_tensor(target, weights)
        else:
            writer.add_tensor(target, gguf.quantize(weights, eight_bit), raw_dtype=eight_bit)


def main(path: str) -> None:
    config = json.loads(fetch("config.json"))
    writer = gguf.GGUFWriter(path, "llama")
    write_shape(writer, config)
    write_tokenizer(writer, config)
    write_weights(writer, config)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


if __name__ == "__main__":
    main(sys.argv[1])
