"""jieba's tokenizer and the parts of speech in its dictionary."""

from functools import cache
from typing import Any


@cache
def tokenizer() -> Any:
    import jieba

    own = jieba.Tokenizer()
    # Its own start-up would write a cache to a folder that all users share, and trust what it finds there.
    own.FREQ, own.total = own.gen_pfdict(own.get_dict_file())
    own.initialized = True
    return own


def tagged_words() -> list[tuple[str, str]]:
    """Each word with its tag. Tags are looked up, since jieba's tagger is far slower."""
    with tokenizer().get_dict_file() as file:
        return [(word, tag) for word, _, tag in map(str.split, file.read().decode().splitlines())]
