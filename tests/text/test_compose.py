import pytest


@pytest.fixture
def phrases(stages):
    """Each phrase as its sites and its sign, in the note's words."""

    def run(text):
        read = stages(text)
        tokens = read.tokens
        spans = (((*phrase.site.tokens, phrase.sign)) for phrase in read.phrases)
        return ["+".join(tokens.text[tokens.starts[token] : tokens.ends[token]] for token in span) for span in spans]

    return run


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("膝关节疼痛、肿胀", ["膝关节+疼痛", "膝关节+肿胀"]),
        ("疼痛位于踝", ["踝+疼痛"]),
        ("X线：踝部可见骨质不连续", ["踝+骨质不连续"]),
        ("膝关节疼痛。肿胀", ["膝关节+疼痛", "肿胀"]),
    ],
)
def test_a_sign_takes_its_site(phrases, text, expected):
    assert phrases(text) == expected


@pytest.mark.parametrize("text", ["膝关节疼痛，跟腱肿胀", "膝关节疼痛，鹅足肿胀", "膝侧副韧带肿胀"])
def test_an_unknown_site_hands_its_sign_to_no_other(phrases, text):
    assert phrases(text)[-1] == "肿胀"


def test_an_examination_governs_to_the_end_of_its_sentence(stages):
    assert [phrase.examination is not None for phrase in stages("X线示踝骨折。膝肿胀").phrases] == [True, False]
