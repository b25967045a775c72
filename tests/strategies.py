"""Random games for property tests."""

from hypothesis import strategies as st

import shapwidget as sw

cents = st.integers(-(10**6), 10**6).map(lambda amount: amount / 100)
payoffs = st.one_of(
    st.integers(-50, 50),
    st.integers(-(10**30), 10**30),
    st.fractions(-10, 10, max_denominator=12),
    st.floats(-1e6, 1e6),
)


@st.composite
def games(draw, n=None, least=1):
    n = n or draw(st.integers(least, 5))
    kind = draw(st.sampled_from([payoffs, st.integers(-50, 50), st.floats(-1e6, 1e6), cents]))
    return sw.Game.from_array(draw(st.lists(kind, min_size=2**n, max_size=2**n)))
