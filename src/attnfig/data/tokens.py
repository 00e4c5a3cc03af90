"""Raw tokenizer output as text to show, as words, and as running text.

The tokenizer's scheme is judged from the whole list. One token cannot tell: "Ģ" is a byte to GPT-2 and a
letter in Latvian.
"""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Sequence
from typing import Literal, NamedTuple


class Word(NamedTuple):
    text: str
    positions: list[int]


_PADDING = re.compile(r"\[pad\]|<pad>|<blank>|<[|｜](?:\w*[_▁])?pad(?:ding)?(?:[_▁]\w*)?[|｜]>", re.I)
_PLACEHOLDER = re.compile(
    r"<[|｜](?:image|img|video|audio)(?:[_▁]?(?:pad|patch|token|placeholder))?[|｜]>"
    r"|<(?:image|(?:image|audio)_soft_token|image_token|im_patch|img_context)>|(?-i:\[IMG\])",
    re.I,
)
_UNKNOWN = re.compile(r"\[unk\]|<unk>|<\|unk\|>", re.I)
_MASK = re.compile(r"\[g?mask\]|<mask>|<\|mask\|>|<extra_id_\d+>", re.I)
_SPECIAL = re.compile(
    r"\[(?:CLS|SEP|BOS|EOS|SOS|START|END|/?INST)\]"
    r"|<[|｜][^\s|｜]+[|｜]>"
    r"|(?i:</?s>|<(?:cls|sep|bos|eos|sos|eod|eot|start|end|(?:start|begin|end)_of_\w+)>)"
)
# Tags are listed by name, since <div> and [TODO] are ordinary text, and single tokens to some models.
_CHAT_TAG = re.compile(
    r"</?(?:think(?:ing)?|reasoning|answer|tools?|(?:tool|function)_\w+|arg_(?:key|value))>"
    r"|<(?:(?:start|end)_(?:function|image)\w*|im_(?:start|end)|fim_\w+|[se]op|unused\d+|SPECIAL_\d+|[A-Z]+_TOKEN)>"
    r"|</?(?:seed|minimax):\w+>|<</?SYS>>|◁/?think▷"
    r"|<\|\w+>|<\w+\|>|\[\|\w+\|\]"
    r"|\[/?(?:THINK|SYSTEM_PROMPT|AVAILABLE_TOOLS|TOOL_[A-Z]+|ARGS|CALL_ID|IMG_(?:BREAK|END))\]"
)

# Byte-level BPE writes a printable Latin-1 byte as itself, and the others as U+0100 onwards.
_PRINTABLE = {*range(0x21, 0x7F), *range(0xA1, 0xAD), *range(0xAE, 0x100)}
_BYTES = {chr(byte): byte for byte in _PRINTABLE} | {
    chr(0x100 + i): byte for i, byte in enumerate(sorted(set(range(0x100)) - _PRINTABLE))
}
_BYTE_LEVEL_SPACE = re.compile(r"^Ġ|Ċ$|^[Ċĉ][ĊĉĠ]*$")
_BYTE_FALLBACK = re.compile(r"<0x([0-9A-Fa-f]{2})>")

# Text is decoded with "surrogateescape", so a byte that is no whole character is U+DC80 to U+DCFF.
_LOOSE_BYTES = re.compile("[\udc80-\udcff]+")
_CUT_SHORT = re.compile(rb"(?:[\xc2-\xdf]|[\xe0-\xef][\x80-\xbf]?|[\xf0-\xf4][\x80-\xbf]{0,2})\Z")
_DIRECTION_CONTROLS = re.compile("[\u061c\u200e\u200f\u202a-\u202e\u2066-\u2069]")

# Scripts that put no space between words: Thai, Lao, Burmese, Khmer, Chinese and Japanese. Korean does.
_UNSPACED = (
    "[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u2e80-\u312f\u3190-\u9fff\uf900-\ufaff\ufe30-\ufe4f"
    "\uff00-\uff9f\U00020000-\U0003ffff]"
)
_APOSTROPHES = ("'", "’")
_ENDINGS = ("s", "t", "d", "m", "re", "ve", "ll")
_ELISIONS = ("c", "d", "j", "l", "m", "n", "s", "t", "qu")
_JOINER = "\u200d"

_Marks = Literal["none", "space", "▁", "##", "</w>", "@@"]


def _is_unspaced(text: str) -> bool:
    """By its first character. The pattern takes milliseconds to compile, which most tokens spare a build."""
    return text >= "\u0e00" and bool(re.match(_UNSPACED, text))


class _Subword(NamedTuple):
    """A token without its marker. A marker that stands for a space is kept as a space."""

    data: bytes
    continues: bool
    """The markers say that no space comes before it."""
    alone: bool
    """It is never part of a word."""

    @property
    def text(self) -> str:
        return _decode(self.data)


def is_padding(token: str) -> bool:
    """By its name alone. <|image_pad|> and its like only sound so."""
    return bool(_PADDING.fullmatch(token)) and not is_placeholder(token)


def is_placeholder(token: str) -> bool:
    """Whether it holds the place of a patch of an image, or of a piece of a video or a sound."""
    return bool(_PLACEHOLDER.fullmatch(token))


def is_special(token: str) -> bool:
    """Whether a tokenizer or a chat template added it. Unknown and mask tokens stand for words instead."""
    patterns = (_PADDING, _PLACEHOLDER, _SPECIAL, _CHAT_TAG)
    return any(pattern.fullmatch(token) for pattern in patterns) and not _stands_in(token)


def visible(token: str) -> str:
    """The raw token, but for what would leave no mark on the page."""
    if not token:
        return "∅"
    if all(_is_blank(char) for char in token):
        return "".join(_symbol(char) for char in token)
    shown = _LOOSE_BYTES.sub(lambda run: f"<{_encode(run[0]).hex(' ').upper()}>", token)
    return "".join(_symbol(char) if _is_control(char) else char for char in shown)


def cleaned(tokens: Sequence[str]) -> list[str]:
    """What to show for each token."""
    _, pieces = _read(tokens)
    return [_display(piece.text) for piece in pieces]


def words(tokens: Sequence[str]) -> list[Word]:
    """The words that the tokens spell. Every position is in exactly one."""
    marks, pieces = _read(tokens)
    if marks == "none":
        return [Word(_display(piece.text), [i]) for i, piece in enumerate(pieces)]
    units = _whole_characters(pieces)
    found: list[Word] = []
    for i, (piece, positions) in enumerate(units):
        following = units[i + 1][0] if i + 1 < len(units) else None
        if found and not units[i - 1][0].alone and _joins(found[-1].text, piece, following):
            found[-1] = Word(found[-1].text + piece.text, found[-1].positions + positions)
        else:
            found.append(Word(piece.text, positions))
    return [Word(_display(text), positions) for text, positions in found]


def spaces_before(tokens: Sequence[str]) -> list[bool]:
    """Whether running text has a space before each token."""
    marks, pieces = _read(tokens)
    spaces = [not piece.continues for piece in pieces]
    if marks not in ("space", "▁"):
        # These schemes tell where words end, but not which of them were written with a space between.
        units = _whole_characters(pieces)
        for (_, positions), tight in zip(units, _set_tight([unit.text for unit, _ in units]), strict=True):
            spaces[positions[0]] &= not tight
    return [
        i > 0 and (space or is_special(tokens[i]) or is_special(tokens[i - 1]))
        for i, space in enumerate(spaces)
    ]


def _stands_in(token: str) -> bool:
    return bool(_UNKNOWN.fullmatch(token) or _MASK.fullmatch(token))


def _is_reserved(token: str) -> bool:
    return is_special(token) or _stands_in(token)


def _encode(text: str) -> bytes:
    try:
        return text.encode(errors="surrogateescape")
    except UnicodeEncodeError:  # half of a UTF-16 pair, which JSON can hold
        return text.encode(errors="surrogatepass")


def _decode(data: bytes) -> str:
    return data.decode(errors="surrogateescape")


def _as_bytes(token: str) -> bytes | None:
    """The bytes that a byte-level token spells, if it can be one."""
    return bytes(_BYTES[char] for char in token) if all(char in _BYTES for char in token) else None


def _is_byte_level(tokens: Sequence[str]) -> bool:
    """Weighs the signs of byte-level BPE against what would be broken UTF-8 if it were."""
    spelt = [_as_bytes(token) for token in tokens]
    stream = b"".join(b" " if data is None else data for data in spelt)
    # The list may have been cut in mid-character. The end of "café" only looks so.
    if (cut := _CUT_SHORT.search(stream)) and not stream[: cut.start()][-1:].isalpha():
        stream = stream[: cut.start()]
    text = _decode(stream)
    signs = sum(bool(_BYTE_LEVEL_SPACE.search(token)) for token in tokens)
    signs += sum(not char.isascii() and unicodedata.category(char) != "Cs" for char in text)
    signs += sum(bool(data and len(data) > 1 and _CUT_SHORT.match(data)) for data in spelt)
    faults = len(_LOOSE_BYTES.findall(text))
    # Some byte-level vocabularies add runs of real spaces or tabs.
    faults += sum(data is None and not token.isspace() for token, data in zip(tokens, spelt, strict=True))
    return signs > faults


def _scheme(tokens: Sequence[str]) -> tuple[_Marks, bool]:
    """How the list marks its words, and whether it spells bytes."""
    body = [token for token in tokens if not _is_reserved(token)]
    if any(token.startswith("▁") or _BYTE_FALLBACK.fullmatch(token) for token in body):
        return "▁", False
    if any(token.endswith("</w>") for token in body):
        return "</w>", _is_byte_level([token.removesuffix("</w>") for token in body])
    if _is_byte_level(body):
        return "space", True
    if any(re.match(r" +\S", token) for token in body):  # tokens that were decoded one by one
        return "space", False
    if any(re.match(r"##[^#\s]", token) for token in body):
        return "##", False
    if any(re.search(r"[^@\s]@@$", token) for token in body):
        return "@@", False
    return "none", False


def _read(tokens: Sequence[str]) -> tuple[_Marks, list[_Subword]]:
    marks, byte_level = _scheme(tokens)
    pieces = []
    unfinished = False
    for token in tokens:
        if _is_reserved(token):
            # SentencePiece puts its unknown token in place of single characters, within a word too.
            inside = marks == "▁" and bool(_UNKNOWN.fullmatch(token))
            pieces.append(_Subword(_encode(token), continues=inside, alone=not inside))
            unfinished = False
            continue
        text, continues = token, unfinished
        if marks == "▁":
            fallback = _BYTE_FALLBACK.fullmatch(token)
            text = _decode(bytes.fromhex(fallback[1])) if fallback else token.replace("▁", " ")
        elif marks == "##":
            text = token.removeprefix("##") or token
            continues = text != token
        elif marks == "@@":
            text = token.removesuffix("@@") or token
            unfinished = text != token
        elif marks == "</w>":
            text = token.removesuffix("</w>") or " "
            unfinished = not token.endswith("</w>")
        data = (_as_bytes(text) if byte_level else None) or _encode(text)
        if marks in ("space", "▁"):
            continues = not data.startswith(b" ")
        pieces.append(_Subword(data, continues, alone=False))
    return marks, pieces


def _whole_characters(pieces: Sequence[_Subword]) -> list[tuple[_Subword, list[int]]]:
    """Joins the pieces that share a character, and gives the positions of each."""
    units: list[tuple[_Subword, list[int]]] = []
    for i, piece in enumerate(pieces):
        if units and b"\x80" <= piece.data[:1] < b"\xc0" and _CUT_SHORT.search(units[-1][0].data[-3:]):
            start, positions = units[-1]
            units[-1] = (start._replace(data=start.data + piece.data), [*positions, i])
        else:
            units.append((piece, [i]))
    return units


def _joins(word: str, piece: _Subword, following: _Subword | None) -> bool:
    """Whether a piece belongs to the word before it."""
    text = piece.text
    if piece.alone or not piece.continues or not word or not text or text[0].isspace():
        return False
    if word == " ":
        return True
    if word[-1].isspace():
        return False
    if _extends(word, text[0]):
        return True
    if text in _APOSTROPHES and following and following.continues:
        text += following.text
    word, text = _UNKNOWN.sub("x", word), _UNKNOWN.sub("x", text)
    # An apostrophe between letters is part of the word.
    if word.endswith(_APOSTROPHES):
        word = word[:-1]
    elif text.startswith(_APOSTROPHES) and text[1:2].isalpha():
        text = text[1:]
    return bool(word) and _is_letter(word[-1]) and _is_letter(text[0])


def _extends(word: str, char: str) -> bool:
    """Whether the character goes on the one before: an accent, or a part of an emoji or a flag."""
    if all("\U0001f1e6" <= half <= "\U0001f1ff" for half in (word[-1], char)):
        return len(word.strip()) % 2 == 1
    skin_tone = "\U0001f3fb" <= char <= "\U0001f3ff"
    return skin_tone or _JOINER in (word[-1], char) or unicodedata.category(char).startswith("M")


def _is_letter(char: str) -> bool:
    """A letter, an accent or a digit, in a script that has spaces to end its words."""
    return unicodedata.category(char)[0] in "LMN" and not _is_unspaced(char)


def _set_tight(texts: Sequence[str]) -> list[bool]:
    """Which of these words and signs a typist would put no space before."""
    tight = [False] * (len(texts) + 1)
    open_quotes: set[str] = set()
    for i, text in enumerate(texts):
        before = texts[i - 1].lower() if i else ""
        after = texts[i + 1].lower() if i + 1 < len(texts) else ""
        if not text:
            continue
        if text in _APOSTROPHES and before.isalnum() and (after in _ENDINGS or before in _ELISIONS):
            tight[i] = tight[i + 1] = True
        elif text == "'" and before.endswith("s") and text not in open_quotes:
            tight[i] = True
        elif text in ("'", '"'):
            tight[i if text in open_quotes else i + 1] = True
            open_quotes ^= {text}
        elif all(char in ".,;:!?%…،؛؟।" or unicodedata.category(char) in ("Pe", "Pf") for char in text):
            tight[i] = True
        elif text in ("¿", "¡") or unicodedata.category(text[-1]) in ("Ps", "Pi"):
            tight[i + 1] = True
        elif text == "n't" or (text.startswith(_APOSTROPHES) and text[1:].lower() in _ENDINGS):
            tight[i] = True
        if _is_unspaced(text) and _is_unspaced(before[-1:]):
            tight[i] = True
        if _is_wide_punctuation(text[0]) or (before and _is_wide_punctuation(before[-1])):
            tight[i] = True
    return tight[:-1]


def _is_wide_punctuation(char: str) -> bool:
    """CJK punctuation carries its own space."""
    return _is_unspaced(char) and unicodedata.category(char).startswith("P")


def _display(text: str) -> str:
    """Drops the space that marks a word's start. Where there is only white space, the rest of it shows."""
    if text.strip():
        return visible(text.strip(" "))
    return visible(text.removeprefix(" ") if text.strip(" ") else text)


def _is_control(char: str) -> bool:
    return unicodedata.category(char) in ("Cc", "Cs", "Zl", "Zp") or bool(_DIRECTION_CONTROLS.match(char))


def _is_blank(char: str) -> bool:
    return unicodedata.category(char) in ("Cc", "Cf", "Zs", "Zl", "Zp") or "\ufe00" <= char <= "\ufe0f"


def _symbol(char: str) -> str:
    """What stands for a character that cannot be seen."""
    if unicodedata.category(char) == "Zs":
        return "␣"
    code = f"<{ord(char):02X}>" if char.isascii() else f"<U+{ord(char):04X}>"
    return {"\n": "↵", "\t": "⇥"}.get(char, code)
