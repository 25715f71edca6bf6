from random import Random

import numpy as np
import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st

from dxgraph.errors import InputError, ModelError
from dxgraph.inference.extractor.fitting import fit
from dxgraph.inference.extractor.network import Network
from dxgraph.inference.extractor.settings import ExtractorSettings
from dxgraph.inference.extractor.tags import Passage, illegal_moves, spans_of, tags_of
from dxgraph.inference.extractor.windows import margin_of, windows
from dxgraph.inference.neural.batches import bucketed, padded
from dxgraph.inference.neural.devices import choose_device
from dxgraph.inference.neural.encoder import load_encoder

quick = settings(derandomize=True, deadline=None, max_examples=50)
CPU = torch.device("cpu")


@pytest.fixture(scope="module")
def parts(tiny_encoder):
    encoder, alphabet = load_encoder(str(tiny_encoder), 1)
    return Network(encoder, 2, 8).eval(), alphabet


@quick
@given(st.text("腹痛。，；\n 𠮷", max_size=300), st.integers(16, 64))
def test_windows_tile_the_text(text, size):
    found = list(windows(text, size))
    assert "".join(text[w.start : w.end] for w in found) == text
    assert all(0 <= w.left <= w.start < w.end <= w.right <= len(text) for w in found)
    assert all(w.right - w.left <= size + 2 * margin_of(size) for w in found)


@quick
@given(st.text(max_size=30))
def test_each_character_has_one_token(parts, text):
    alphabet = parts[1]
    assert alphabet.encode(text)[1:-1] == [alphabet.encode(character)[1] for character in text]


def test_capitals_and_full_width_letters_are_known(parts):
    alphabet = parts[1]
    assert alphabet.encode("ＣT，") == alphabet.encode("ct,")
    assert alphabet.unknown not in alphabet.encode("HBsAg")


@quick
@given(st.lists(st.integers(1, 50), max_size=40))
def test_batches_hold_each_item_once_within_the_budget(lengths):
    batches = bucketed(lengths, 40, Random(0))
    assert sorted(index for batch in batches for index in batch) == list(range(len(lengths)))
    assert all(len(batch) == 1 or len(batch) * max(lengths[i] for i in batch) <= 40 for batch in batches)


@quick
@given(st.integers(0, 10_000), st.integers(1, 30))
def test_decoding_is_legal_and_agrees_with_pytorch_crf(parts, seed, length):
    network = parts[0]
    emissions = np.random.default_rng(seed).normal(0, 3, (length, 5)).astype(np.float32)
    tags = network.transitions().best_tags(emissions)
    assert tags == network.crf.decode(torch.from_numpy(emissions)[None], torch.ones(1, length, dtype=torch.bool))[0]
    assert not illegal_moves(5)[[0, *tags[:-1]], tags].any()
    assert tags_of(Passage("字" * length, spans_of(tags, "甲乙")), "甲乙") == tags


def test_padding_changes_no_emission(parts):
    network, alphabet = parts
    rows = [alphabet.encode("腹痛"), alphabet.encode("反复上腹部疼痛三年")]
    together = network(*map(torch.from_numpy, padded(rows, alphabet.padding)))
    torch.testing.assert_close(together[0, :2], network(torch.tensor(rows[:1]))[0])


def test_a_seed_fixes_the_weights_and_illegal_moves_stay_forbidden(tiny_encoder):
    # The first span is longer than a window, and so has to be cut.
    passages = [Passage("腹痛" * 30, [(0, 50, "症状")]), Passage("查CT", [(1, 3, "检查")])]
    losses = []

    def trained(seed):
        chosen = ExtractorSettings(str(tiny_encoder), epochs=2, seed=seed, window=16, lstm_size=4)
        return fit(passages, chosen, CPU, lambda _, loss: losses.append(loss)).network

    first, again, other = trained(1), trained(1), trained(2)
    torch.testing.assert_close(first.state_dict(), again.state_dict(), rtol=0, atol=0)
    assert not torch.equal(first.emissions.weight, other.emissions.weight)
    assert (first.transitions().moves[illegal_moves(5)] < -9000).all()
    assert max(losses) < 3


def test_only_the_last_layers_are_trained(tiny_encoder):
    settings = ExtractorSettings(str(tiny_encoder), layers=2, tuned_layers=1, epochs=1)
    trained = fit([Passage("腹痛三天", [(0, 2, "症状")])], settings, torch.device("cpu")).network.encoder.state_dict()
    before = load_encoder(str(tiny_encoder), 2)[0].state_dict()
    changed = [name for name, value in before.items() if not torch.equal(value, trained[name])]
    assert changed and all(name.startswith("encoder.layer.1.") for name in changed)


def test_unusable_settings_are_refused(tiny_encoder, tmp_path):
    with pytest.raises(ModelError, match="cannot be loaded"):
        load_encoder(str(tmp_path), 1)
    with pytest.raises(InputError, match="device"):
        choose_device("abacus")
    with pytest.raises(InputError, match="layers"):
        ExtractorSettings(layers=0)
    with pytest.raises(InputError, match="406 or less"):
        fit([Passage("痛", [(0, 1, "症状")])], ExtractorSettings(str(tiny_encoder), window=500), CPU)
