"""One token for each character, so that a token's place is its character's offset."""

from collections.abc import Mapping

from msgspec import Struct

from dxgraph.domain.characters import fold


class Alphabet(Struct, frozen=True):
    """The single characters of an encoder's vocabulary. It comes from the encoder alone, never from notes."""

    characters: Mapping[str, int]
    start: int
    end: int
    unknown: int
    padding: int

    def encode(self, text: str) -> list[int]:
        """Character `i` is token `i + 1`, between the start and end tokens."""
        # Folding lowers the case: Chinese BERT has no capitals, and would not know CT or HBsAg.
        known, unknown = self.characters.get, self.unknown
        return [self.start, *(known(character, unknown) for character in fold(text).replace("\n", "。")), self.end]
