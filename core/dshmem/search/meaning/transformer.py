"""The model itself, loaded into this process."""

from collections.abc import Sequence
from pathlib import Path

import ctranslate2
import numpy as np
from sentencepiece import SentencePieceProcessor

from dshmem.search.meaning.arrays import EMBEDDING, Records, unit_length
from dshmem.search.meaning.model import TOKENIZER

_MAX_TOKENS = 510
_UNKNOWN_SURPRISE = 20.0  # the tokenizer itself gives an unknown piece none
_START, _END, _UNKNOWN = 0, 2, 3


class Transformer:
    """Two threads may embed at once, so a query never queues behind a passage."""

    def __init__(self, converted: Path) -> None:
        self._tokenizer = SentencePieceProcessor(
            model_proto=(converted / TOKENIZER.name).read_bytes()
        )
        self._encoder = ctranslate2.Encoder(
            str(converted), compute_type="int8", inter_threads=2, intra_threads=1
        )

    def embed(self, texts: Sequence[str]) -> Records:
        """One at a time: on one thread, a batch is no quicker, and its padding costs memory."""
        embeddings = np.empty(len(texts), EMBEDDING)
        for row, text in enumerate(texts):
            data = text.encode(errors="replace")
            pieces = self._tokenizer.encode(data.decode())[:_MAX_TOKENS]
            output = self._encoder.forward_batch([[_START, *map(self._model_id, pieces), _END]])
            surprise = sum(map(self._surprise, pieces)) / max(1, len(b"".join(data.split())))
            embeddings[row] = (np.asarray(output.last_hidden_state)[0, 0], surprise)
        unit_length(embeddings["vector"])
        return embeddings

    def _model_id(self, piece: int) -> int:
        return _UNKNOWN if self._tokenizer.is_unknown(piece) else piece + 1

    def _surprise(self, piece: int) -> float:
        if self._tokenizer.is_unknown(piece):
            return _UNKNOWN_SURPRISE
        return -float(self._tokenizer.get_score(piece))
