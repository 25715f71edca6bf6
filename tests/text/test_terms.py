import pytest


@pytest.fixture
def names(stages, small_reader):
    return lambda text: [small_reader.knowledge.concepts[name.concept].name for name in stages(text).tokens.names]


def test_names_and_aliases_are_found(names):
    assert names("痛风，走路瘸，背痛") == ["痛风", "跛行", "背痛"]


def test_a_name_that_cuts_another_site_in_two_is_none(names):
    assert names("手背痛") == []


def test_heads_are_the_signs_and_names_that_a_cue_can_be_about(stages):
    tokens = stages("无踝肿胀及发热").tokens
    assert "".join(character for character, head in zip(tokens.text, tokens.heads, strict=True) if head) == "肿胀发热"
    assert [tokens.text[tokens.starts[cue]] for cue in tokens.of("denies")] == ["无"]
