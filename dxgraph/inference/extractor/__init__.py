"""The BERT-BiLSTM-CRF span tagger of DLKN-MLC, and its training."""
