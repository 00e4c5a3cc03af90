"""Each spec in data/bad/ is refused as its first line says."""

from pathlib import Path

import pytest

BAD = Path(__file__).parent / "data/bad"
EXPECTED = {
    "shapes": [":4:", "Q is 2 x 2 and K is 2 x 3"],
    "comma-in-braces": [":4:", "comma", "text: '$f(a,b)$'"],
    "double-quotes": [":4:", r"single quotes: '$\alpha$'"],
    "duplicate-key": [":4:", '"show_mask" is already set on line 3'],
    "escaped-theta": [":4:", r"single quotes: '$\theta$'"],
    "hex-color": [":5:", "quotes: '#ffcc00'"],
    "no-such-head": [":5:", "has heads 0 to 11"],
    "token-count": [":3:", "2 tokens for 3 rows"],
    "tex-command": [":4:", r"\input is not allowed in maths"],
    "typo": [":3:", 'did you mean "callouts"?', ":4:", "optional, true, false"],
    "unknown-id": [":4:", 'did you mean "softmax"?', "q, k, scores, scale, mask, softmax, v, output"],
}


@pytest.mark.parametrize("spec", sorted(BAD.glob("*.yaml")), ids=lambda path: path.stem)
def test_is_refused(cli, spec):
    result = cli("build", spec, "-f", "pdf,tex")
    assert (result.exit_code, result.stdout) == (1, "0 built, 0 unchanged, 1 failed\n")
    assert [part for part in EXPECTED[spec.stem] if part not in result.stderr] == []
    assert result.stderr.count("error:") == sum(part.startswith(":") for part in EXPECTED[spec.stem])
    assert list(Path().iterdir()) == []
