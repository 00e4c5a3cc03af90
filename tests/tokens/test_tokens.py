"""Lists named for a model are what its tokenizer gives. A list is written with spaces between its tokens."""

import random
import subprocess
import sys
import unicodedata

import pytest

from attnfig.data.tokens import Word, cleaned, is_padding, is_special, spaces_before, visible, words

# name: (raw, cleaned, words)
CASES = {
    "gpt2 English": (
        "The Ġanimal Ġdidn 't Ġcross , Ġunbelievably .",
        "The animal didn 't cross , unbelievably .",
        "The animal didn't cross , unbelievably .",
    ),
    "gpt2 French": (
        "L ' Ã©t Ã© ĠÃł Ġl ' Ã İ le , ĠdÃ© j Ãł ĠnaÃ¯ve",
        "L ' ét é à l ' <C3> <8E> le , dé j à naïve",
        "L'été à l'Île , déjà naïve",
    ),
    "gpt2 Chinese": (
        "æĪ ĳ è¿ ĩ äº Ĩ æ ² ³ ãĢĤ",
        "<E6_88> <91> <E8_BF> <87> <E4_BA> <86> <E6> <B2> <B3> 。",
        "我 过 了 河 。",
    ),
    "gpt2 one word": ("c af Ã©", "c af é", "café"),
    "gpt2 Russian": ("Ð Ł ÑĢ Ð¸ Ð² Ðµ ÑĤ", "<D0> <9F> р и в е т", "Привет"),
    "gpt2 white space": ("a ĊĊ ĉ b Ġ Ġ Ġc", "a ↵↵ ⇥ b ␣ ␣ c", "a ↵↵ ⇥ b ␣ ␣ c"),
    "gpt2 punctuation": (
        'He Ġsaid Ġ" well - known " Ġ( 3 . 14 ).',
        'He said " well - known " ( 3 . 14 ).',
        'He said " well - known " ( 3 . 14 ).',
    ),
    "gpt2 curly apostrophe": ("Ġdidn âĢ Ļ t", "didn <E2_80> <99> t", "didn’t"),
    "roberta emoji": ("<s> Hi ĠðŁĻĤ ! </s>", "<s> Hi 🙂 ! </s>", "<s> Hi 🙂 ! </s>"),
    "roberta one word": ("<s> c af Ã© </s>", "<s> c af é </s>", "<s> café </s>"),
    "t5 English": (
        "▁The ▁animal ▁didn ' t ▁cross , ▁unbe lie v ably . </s>",
        "The animal didn ' t cross , unbe lie v ably . </s>",
        "The animal didn't cross , unbelievably . </s>",
    ),
    "t5 French": (
        "▁L ' été ▁ à ▁ l ' Î le , ▁déjà ▁ n a <unk> ve </s>",
        "L ' été ␣ à ␣ l ' Î le , déjà ␣ n a <unk> ve </s>",
        "L'été à l'Île , déjà na<unk>ve </s>",
    ),
    "t5 Chinese": ("▁ <unk> </s>", "␣ <unk> </s>", "<unk> </s>"),
    "xlm-roberta Chinese": ("<s> ▁我 过了 河 。 </s>", "<s> 我 过了 河 。 </s>", "<s> 我 过了 河 。 </s>"),
    "xlm-roberta Russian": ("<s> ▁При вет </s>", "<s> При вет </s>", "<s> Привет </s>"),
    "mbert French": (
        "[CLS] L ' été à l ' Île , déjà na ##ï ##ve [SEP]",
        "[CLS] L ' été à l ' Île , déjà na ï ve [SEP]",
        "[CLS] L ' été à l ' Île , déjà naïve [SEP]",
    ),
    "mbert Korean": ("안 ##녕 ##하 ##세 ##요 세계", "안 녕 하 세 요 세계", "안녕하세요 세계"),
    "byte fallback": (
        "▁a <0x0A> b ▁ <0xE6> <0xB2> <0xB3> 河",
        "a ↵ b ␣ <E6> <B2> <B3> 河",
        "a ↵ b 河 河",
    ),
    "a space before a special token": ("▁a ▁ </s>", "a ␣ </s>", "a ␣ </s>"),
    "a mask": ("The Ġcat <mask> s Ġhere", "The cat <mask> s here", "The cat <mask> s here"),
    "half a character": ("ä¸", "<E4_B8>", "<E4_B8>"),
    "cut at both ends": ("ĳ è¿ ĩ äº", "<91> <E8_BF> <87> <E4_BA>", "<91> 过 <E4_BA>"),
    "a newline is the only sign": ("a Ċ b", "a ↵ b", "a ↵ b"),
    "runs of spaces": ("if ĊĠĠ ĠĠĠ Ġx čĊ", "if ↵␣␣ ␣␣␣ x <0D>↵", "if ↵␣␣ ␣␣␣ x <0D>↵"),
    "other markers as text": ("Ġ## ##a Ġb@@", "## ##a b@@", "## ##a b@@"),
    "a possessive": ("Ġdogs ' Ġbones", "dogs ' bones", "dogs ' bones"),
    "parts of emoji": ("▁ 👍 🏽 🇫 🇷 🇩 🇪", "␣ 👍 🏽 🇫 🇷 🇩 🇪", "👍🏽 🇫🇷 🇩🇪"),
    "word ends": ("un seen</w> café</w> .</w>", "un seen café .", "unseen café ."),
    "word ends in bytes": ("a</w> caf Ã©</w>", "a caf é", "a café"),
    "unfinished words": ("un@@ se@@ en Île .", "un se en Île .", "unseen Île ."),
}


@pytest.mark.parametrize(("raw", "shown", "merged"), CASES.values(), ids=CASES)
def test_tokens_are_cleaned_and_joined(raw, shown, merged):
    assert [text.replace(" ", "_") for text in cleaned(raw.split())] == shown.split()
    assert [word.text.replace(" ", "_") for word in words(raw.split())] == merged.split()


@pytest.mark.parametrize(
    "text",
    [
        "café",
        "Ģirts",
        "Île",
        "à",
        "Ģirts est à l ' Île café",
        "Ġanni likes café",
        "ĉu vi čas",
        "« Fuß »",
        "« café »",
        "SÃO PAULO ½ ° ±",
        "[CLS] 我 过 了 河 。 [SEP]",
        "## Title ### @@",
        "un believ ably",
        "",
    ],
)
def test_a_list_without_markers_is_left_as_it_is(text):
    tokens = text.split()
    assert cleaned(tokens) == tokens
    assert words(tokens) == [Word(token, [i]) for i, token in enumerate(tokens)]


def test_a_word_knows_its_positions():
    assert words(["<s>", "▁", "l", "'", "Î", "le", ",", "▁dé", "jà"]) == [
        Word("<s>", [0]),
        Word("l'Île", [1, 2, 3, 4, 5]),
        Word(",", [6]),
        Word("déjà", [7, 8]),
    ]


def test_tokens_decoded_one_by_one_are_marked_by_their_spaces():
    tokens = ["The", " caf", "é", "\n", " shut"]
    assert cleaned(tokens) == ["The", "caf", "é", "↵", "shut"]
    assert [word.text for word in words(tokens)] == ["The", "café", "↵", "shut"]


def test_real_spaces_may_stand_among_bytes():
    assert cleaned(["if", "Ġx", "Ċ", "    ", "Ã©"]) == ["if", "x", "↵", "␣␣␣␣", "é"]


def test_a_marker_within_a_special_token_counts_for_nothing():
    assert cleaned(["<｜begin▁of▁sentence｜>", "ĠcafÃ©"]) == ["<｜begin▁of▁sentence｜>", "café"]


@pytest.mark.parametrize(
    ("token", "shown"),
    [
        ("ĠcafÃ©", "ĠcafÃ©"),
        ("▁the", "▁the"),
        (" the", " the"),
        ("a\n\tb", "a↵⇥b"),
        ("  ", "␣␣"),
        ("\xa0", "␣"),
        ("", "∅"),
        ("\x00\x1b", "<00><1B>"),
        ("\u200d", "<U+200D>"),
        ("a\u202eb", "a<U+202E>b"),
        ("👩\u200d🔬", "👩\u200d🔬"),
    ],
)
def test_a_raw_token_changes_only_where_it_would_leave_no_mark(token, shown):
    assert visible(token) == shown


@pytest.mark.parametrize(
    ("raw", "running"),
    [
        ('He Ġsaid Ġ" well - known " Ġ( 3 . 14 ).', 'He said "well-known" (3.14).'),
        ("<s> Oui Ġ! </s> </s> Non <pad>", "<s> Oui ! </s> </s> Non <pad>"),
        ("The <mask> Ġsat", "The <mask> sat"),
        ("▁un seen ▁ à <unk> . </s>", "unseen ␣à<unk>. </s>"),
        ("<s> ▁我 过了 河 。 </s>", "<s> 我过了河。 </s>"),
        ("[CLS] it didn ' t , un ##seen . [SEP]", "[CLS] it didn't, unseen. [SEP]"),
        ("[CLS] 我 过 了 河 。 BERT 好 [SEP]", "[CLS] 我过了河。BERT 好 [SEP]"),
        ("[CLS] 안 ##녕 세계 [SEP]", "[CLS] 안녕 세계 [SEP]"),
        ('he said " no " ( twice ) to l \' Île', 'he said "no" (twice) to l\'Île'),
        ("the dogs ' ' old bones ' are n't 5 %", "the dogs' 'old bones' aren't 5%"),
        ("un seen</w> cats</w> .</w>", "unseen cats."),
        ("un@@ seen cats !", "unseen cats!"),
    ],
)
def test_running_text_has_its_spaces(raw, running):
    tokens = raw.split()
    pairs = zip(spaces_before(tokens), cleaned(tokens), strict=True)
    assert "".join(" " * space + text for space, text in pairs) == running


@pytest.mark.parametrize(
    ("tokens", "special", "padding"),
    [
        ("[CLS] [SEP] <s> </s> <|endoftext|> <|im_start|> <bos> <EOS> <start_of_turn> [INST]", True, False),
        ("[PAD] <pad> <PAD> <|pad|> <|padding|> <|finetune_right_pad_id|>", True, True),
        (
            "<|image_pad|> <|video_pad|> <|audio_pad|> <image> <image_soft_token> <IMG_CONTEXT> [IMG]",
            True,
            False,
        ),
        (
            "<think> </think> <tool_call> </tool_call> <tool_response> <arg_key> <seed:think> ◁think▷",
            True,
            False,
        ),
        ("[TOOL_CALLS] [/AVAILABLE_TOOLS] [THINK] <<SYS>> <|turn> <turn|> [|user|] <BOS_TOKEN>", True, False),
        ("think <table> </b> <img> <br> <T> <int> <stdio.h> [TODO] [img] assistant <| |> <>", False, False),
        ("[UNK] <unk> [MASK] <mask> <|unk|> <extra_id_0> <0x0A> <div> [1] pad < <|>", False, False),
    ],
)
def test_special_tokens_and_padding(tokens, special, padding):
    for token in tokens.split():
        assert (is_special(token), is_padding(token)) == (special, padding), token


def test_any_list_is_covered_once_and_shown_without_control_characters():
    parts = [
        *"ĠĊĉĀġÃ©ä¸ł▁ \n\r\x00\x85\u2028\u200d\ud800\udc80a'.河",
        "",
        "##",
        "@@",
        "</w>",
        "<s>",
        "<0x9F>",
    ]
    chance = random.Random(0)
    for _ in range(3000):
        some = chance.sample(parts, 5)
        tokens = ["".join(chance.choices(some, k=chance.randint(1, 3))) for _ in range(chance.randint(0, 6))]
        found = words(tokens)
        assert [i for word in found for i in word.positions] == list(range(len(tokens)))
        assert len(cleaned(tokens)) == len(spaces_before(tokens)) == len(tokens)
        for text in [*cleaned(tokens), *map(visible, tokens), *(word.text for word in found)]:
            assert text.strip(), tokens
            assert not {unicodedata.category(char) for char in text} & {"Cc", "Cs", "Zl", "Zp"}, tokens


def test_it_imports_no_numpy():
    code = "import sys, attnfig.data.tokens; print('numpy' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "False"
