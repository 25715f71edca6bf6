"""BERT, then a BiLSTM, then a CRF: section 2.2.2 of DLKN-MLC."""

import torch
from torch import Tensor, nn
from torchcrf import CRF
from transformers import PreTrainedModel

from dxgraph.inference.extractor.tags import Transitions, illegal_moves

# Low enough that a path through it has no probability in float32, and so no gradient to lift it.
_FORBIDDEN = -10_000.0


class Network(nn.Module):
    def __init__(self, encoder: PreTrainedModel, labels: int, lstm_size: int) -> None:
        super().__init__()
        width, tags = encoder.config.hidden_size, 2 * labels + 1
        self.encoder = encoder
        self.dropout = nn.Dropout(0.2)
        # Two one-way LSTMs keep padding out of both directions. Packing does too, but is slow on a processor.
        self.rightwards = nn.LSTM(width, lstm_size, batch_first=True)
        self.leftwards = nn.LSTM(width, lstm_size, batch_first=True)
        self.emissions = nn.Linear(2 * lstm_size, tags)
        self.crf = CRF(tags, batch_first=True)
        illegal = torch.from_numpy(illegal_moves(tags))
        with torch.no_grad():
            self.crf.transitions.masked_fill_(illegal, _FORBIDDEN)
            self.crf.start_transitions.masked_fill_(illegal[0], _FORBIDDEN)

    def forward(self, tokens: Tensor, mask: Tensor | None = None) -> Tensor:
        """Tokens [batch, characters + 2] give emissions [batch, characters, tags]. With no padding, give no mask."""
        states = self.encoder(input_ids=tokens, attention_mask=mask).last_hidden_state
        with torch.autocast(tokens.device.type, enabled=False):
            states = self.dropout(states.float())
            both = [self.rightwards(states)[0], _reversed(self.leftwards(_reversed(states, mask))[0], mask)]
            return self.emissions(self.dropout(torch.cat(both, dim=2)))[:, 1:-1]

    def transitions(self) -> Transitions:
        scores = (self.crf.start_transitions, self.crf.transitions, self.crf.end_transitions)
        return Transitions(*(score.detach().cpu().numpy() for score in scores))


def _reversed(states: Tensor, mask: Tensor | None) -> Tensor:
    """Each row back to front, with its padding still at the end."""
    if mask is None:
        return states.flip(1)
    places = torch.arange(mask.shape[1], device=mask.device)
    sources = torch.where(mask, mask.sum(dim=1, keepdim=True) - 1 - places, places)
    return states.gather(1, sources[:, :, None].expand_as(states))
