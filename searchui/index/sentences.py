"""Where sentences begin. A phrase does not run on from one into the next."""

import numpy as np

from clustering.text import Gap, Tokens, hash_words
from clustering.text.tokens import CAPITAL

# The dot of these may well be followed by a capital, as in "St. Louis".
_ABBREVIATIONS = """approx bros capt co col corp dr ft gen gov inc jr lt ltd mr mrs ms mt prof rep
    rev sen sgt sr st vs"""
# A word this short is taken for an abbreviation if no capital follows, as in "Fig. 3".
_SHORT = 3


def sentence_breaks(tokens: Tokens) -> np.ndarray:
    """Return the words that begin a sentence, other than the first of each text.

    >>> from clustering.text import get_language
    >>> sentence_breaks(get_language("en").scan(["Dr. No, e.g. Fig. 3 of it. Then"])).tolist()
    [8]
    """
    opens = tokens.gap == Gap.STOP.value
    opens[tokens.bounds[tokens.bounds < len(opens)]] = False
    words = np.flatnonzero(opens)
    end = tokens.end[words - 1]
    length = end - tokens.start[words - 1]
    mark, following = tokens.codes_at(words, end), tokens.codes_at(words, end + 1)
    is_dotted = (mark == ord(".")) & ((tokens.start[words] - end == 2) | (following == ord(",")))
    is_short = (length == 1) | ((length <= _SHORT) & (tokens.shape[words] & CAPITAL == 0))
    known = hash_words(_ABBREVIATIONS.split())
    is_known = (tokens.form_hashes[tokens.form[words - 1], None] == known).any(axis=1)
    return words[~(is_dotted & (is_short | is_known))]
