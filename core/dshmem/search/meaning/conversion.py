"""From the published weights to CTranslate2's 8-bit form, without torch or transformers."""

import json
from pathlib import Path
from typing import Any

import ml_dtypes  # noqa: F401  (teaches numpy the bfloat16 that the weights are stored in)
import numpy as np
from ctranslate2 import specs
from numpy.typing import NDArray
from safetensors.numpy import load_file

_LAYERS = 6
_HEADS = 12
_FIRST_POSITION = 2  # XLM-RoBERTa counts positions from after its padding id
_SPECIAL_TOKENS = ["<s>", "<pad>", "</s>", "<unk>"]


def convert(weights: Path, folder: Path) -> None:
    tensors = load_file(weights)

    def take(name: str) -> NDArray[np.float32]:
        return tensors.pop(name).astype(np.float32)

    def set_linear(linear: Any, *names: str) -> None:
        linear.weight = np.concatenate([take(f"{name}.weight") for name in names])
        linear.bias = np.concatenate([take(f"{name}.bias") for name in names])

    def set_norm(norm: Any, name: str) -> None:
        norm.gamma, norm.beta = take(f"{name}.LayerNorm.weight"), take(f"{name}.LayerNorm.bias")

    encoder = specs.TransformerEncoderSpec(
        _LAYERS, _HEADS, pre_norm=False, activation=specs.Activation.GELU, layernorm_embedding=True
    )
    encoder.scale_embeddings = False
    encoder.embeddings[0].weight = take("embeddings.word_embeddings.weight")
    # Every token is of the first type, so that type's vector can be part of each position's.
    encoder.position_encodings.encodings = (
        take("embeddings.position_embeddings.weight")[_FIRST_POSITION:]
        + take("embeddings.token_type_embeddings.weight")[0]
    )
    set_norm(encoder.layernorm_embedding, "embeddings")
    for number, layer in enumerate(encoder.layer):
        at = f"encoder.layer.{number}"
        fused = [f"{at}.attention.self.{part}" for part in ("query", "key", "value")]
        set_linear(layer.self_attention.linear[0], *fused)
        set_linear(layer.self_attention.linear[1], f"{at}.attention.output.dense")
        set_norm(layer.self_attention.layer_norm, f"{at}.attention.output")
        set_linear(layer.ffn.linear_0, f"{at}.intermediate.dense")
        set_linear(layer.ffn.linear_1, f"{at}.output.dense")
        set_norm(layer.ffn.layer_norm, f"{at}.output")

    spec = specs.TransformerEncoderModelSpec(encoder)
    spec.config.layer_norm_epsilon = 1e-12
    spec.register_vocabulary([""] * spec.get_vocabulary_size())
    spec.validate()
    spec.optimize(quantization="int8")
    spec.save(str(folder))
    # The encoder is given ids, so it has no use for a quarter of a million names to load.
    (folder / "vocabulary.json").write_text(json.dumps(_SPECIAL_TOKENS), encoding="utf-8")
