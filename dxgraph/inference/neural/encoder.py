"""A pretrained encoder of the BERT family, cut to its first layers."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from transformers import AutoConfig, AutoModel, AutoTokenizer, PreTrainedModel
from transformers.utils import logging

from dxgraph.errors import ModelError
from dxgraph.inference.neural.alphabet import Alphabet


def load_encoder(name: str, layers: int) -> tuple[PreTrainedModel, Alphabet]:
    """`name` is a folder, or a model on the Hugging Face hub. At most `layers` of it are kept."""
    try:
        with _quietly():
            config = AutoConfig.from_pretrained(name, trust_remote_code=False)
            config.num_hidden_layers = min(layers, config.num_hidden_layers)
            # Dropout inside attention rules out the fused kernel on a processor.
            config.attention_probs_dropout_prob = 0.0
            alphabet = _alphabet(name, AutoTokenizer.from_pretrained(name, trust_remote_code=False))
            encoder = AutoModel.from_pretrained(name, config=config, dtype="float32", trust_remote_code=False)
    except (OSError, ValueError, RuntimeError, AttributeError) as error:
        raise ModelError(
            f"The encoder {name} cannot be loaded: {str(error).partition(chr(10))[0]} "
            "Name a BERT model on the Hugging Face hub or, with no network, a folder that holds one."
        ) from error
    encoder.pooler = None
    return encoder, alphabet


def describe(encoder: PreTrainedModel) -> dict[str, Any]:
    """What `blank_encoder` needs, as plain data."""
    return {name: value for name, value in encoder.config.to_dict().items() if not name.startswith("_")}


def blank_encoder(description: dict[str, Any]) -> PreTrainedModel:
    """An encoder of the same shape, for saved weights to fill. It needs no network."""
    encoder = AutoModel.from_config(AutoConfig.for_model(**description), trust_remote_code=False)
    encoder.pooler = None
    return encoder


def longest_text(encoder: PreTrainedModel) -> int:
    """In characters. Two places go to the start and end tokens, and RoBERTa reserves two more."""
    return encoder.config.max_position_embeddings - 4


def _alphabet(name: str, tokenizer: Any) -> Alphabet:
    characters = {token: number for token, number in sorted(tokenizer.get_vocab().items()) if len(token) == 1}
    special = (tokenizer.cls_token_id, tokenizer.sep_token_id, tokenizer.unk_token_id, tokenizer.pad_token_id)
    if None in special or not set("腹痛") <= characters.keys():
        raise ModelError(f"The encoder {name} has no token for each Chinese character. Name a Chinese BERT model.")
    return Alphabet(characters, *special)


@contextmanager
def _quietly() -> Iterator[None]:
    """The library would list every weight of the layers that are left out on purpose."""
    verbosity, bars = logging.get_verbosity(), logging.is_progress_bar_enabled()
    logging.set_verbosity_error()
    logging.disable_progress_bar()
    try:
        yield
    finally:
        logging.set_verbosity(verbosity)
        if bars:
            logging.enable_progress_bar()
