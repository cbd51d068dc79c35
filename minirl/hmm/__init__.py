"""Hidden Markov models: building them, finding their states, and learning them."""

from minirl.hmm.decoding import ViterbiPath, viterbi, viterbi_trellis
from minirl.hmm.model import HMM, sample_hmm

__all__ = ["HMM", "ViterbiPath", "sample_hmm", "viterbi", "viterbi_trellis"]
