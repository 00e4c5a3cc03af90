"""The symbols that maths may use.

An entry is a character, its LaTeX command and, if it has a well-known one, its Typst name. Where two entries
share a character, typing that character means the first. ⊤ has no Typst name here: a function that used
`top` both in maths and as an alignment would get only one of the two.
"""

from string import ascii_letters, digits

from attnfig.text.maths.tree import Atom, Symbol

_GREEK = """
α alpha alpha, β beta beta, γ gamma gamma, δ delta delta, ϵ epsilon epsilon.alt, ε varepsilon epsilon,
ζ zeta zeta, η eta eta, θ theta theta, ϑ vartheta theta.alt, ι iota iota, κ kappa kappa, λ lambda lambda,
μ mu mu, ν nu nu, ξ xi xi, π pi pi, ϖ varpi pi.alt, ρ rho rho, ϱ varrho rho.alt, σ sigma sigma,
ς varsigma sigma.alt, τ tau tau, υ upsilon upsilon, ϕ phi phi.alt, φ varphi phi, χ chi chi, ψ psi psi,
ω omega omega, Γ Gamma Gamma, Δ Delta Delta, Θ Theta Theta, Λ Lambda Lambda, Ξ Xi Xi, Π Pi Pi,
Σ Sigma Sigma, Υ Upsilon Upsilon, Φ Phi Phi, Ψ Psi Psi, Ω Omega Omega
"""

_LATEX: dict[Atom, str] = {
    "ord": _GREEK
    + """,
ℵ aleph, ℏ hbar, 𝚤 imath, 𝚥 jmath, ℓ ell ell, ℘ wp, ℜ Re Re, ℑ Im Im, ∂ partial partial, ∞ infty oo,
′ prime prime, ∅ emptyset, ∇ nabla nabla, √ surd, ⊤ top, ⊥ bot bot, ∠ angle angle,
△ triangle, ∀ forall forall, ∃ exists exists, ¬ neg not, ♭ flat flat, ♮ natural natural, ♯ sharp sharp,
♣ clubsuit, ♢ diamondsuit, ♡ heartsuit, ♠ spadesuit, \\ backslash backslash, ‖ | bar.v.double,
⋮ vdots dots.v, # # \\#, & & \\&, % % %, $ mathdollar \\$, _ mathunderscore \\_, § S section, ¶ P pilcrow,
£ mathsterling pound
""",
    "op": """
∑ sum sum, ∏ prod product, ∐ coprod product.co, ∫ int integral, ∮ oint integral.cont, ⋂ bigcap inter.big,
⋃ bigcup union.big, ⨆ bigsqcup union.sq.big, ⋁ bigvee or.big, ⋀ bigwedge and.big, ⨀ bigodot,
⨂ bigotimes, ⨁ bigoplus, ⨄ biguplus union.plus.big
""",
    "bin": """
± pm plus.minus, ∓ mp minus.plus, × times times, ÷ div div, ∗ ast ast, ⋆ star star, ∘ circ compose,
∙ bullet, ⋅ cdot dot, ∩ cap inter, ∪ cup union, ⊎ uplus union.plus, ⊓ sqcap inter.sq, ⊔ sqcup union.sq,
∨ vee or, ∧ wedge and, ∖ setminus without, ≀ wr wreath, ⋄ diamond, △ bigtriangleup, ▽ bigtriangledown,
◃ triangleleft, ▹ triangleright, ⊕ oplus, ⊖ ominus, ⊗ otimes, ⊘ oslash,
⊙ odot, ◯ bigcirc, † dagger dagger, ‡ ddagger dagger.double, ⨿ amalg
""",
    "rel": """
≤ leq <=, ≥ geq >=, ≠ neq !=, ≡ equiv equiv, ≺ prec prec, ≻ succ succ, ⪯ preceq prec.eq, ⪰ succeq succ.eq,
∼ sim tilde, ≃ simeq tilde.eq, ≈ approx approx, ≅ cong tilde.equiv, ≍ asymp asymp, ≐ doteq, ∝ propto prop,
≪ ll <<, ≫ gg >>, ⊂ subset subset, ⊃ supset supset, ⊆ subseteq subset.eq, ⊇ supseteq supset.eq,
⊑ sqsubseteq, ⊒ sqsupseteq, ∈ in in, ∋ ni in.rev, ∉ notin in.not, ⊢ vdash tack.r, ⊣ dashv tack.l,
⊧ models ⊨, ⟂ perp perp, ∣ mid divides, ∥ parallel parallel, ⋈ bowtie, ⌣ smile, ⌢ frown,
← leftarrow <-, → rightarrow ->, ↔ leftrightarrow <->, ⇐ Leftarrow arrow.l.double, ⇒ Rightarrow =>,
⇔ Leftrightarrow <=>, ⟵ longleftarrow <--, ⟶ longrightarrow -->, ⟷ longleftrightarrow <-->,
⟸ Longleftarrow <==, ⟹ Longrightarrow ==>, ⟺ Longleftrightarrow <==>, ↦ mapsto |->,
⟼ longmapsto mapsto.long, ↩ hookleftarrow arrow.l.hook, ↪ hookrightarrow arrow.r.hook, ↼ leftharpoonup,
↽ leftharpoondown, ⇀ rightharpoonup, ⇁ rightharpoondown, ⇌ rightleftharpoons, ↑ uparrow arrow.t,
↓ downarrow arrow.b, ↕ updownarrow arrow.t.b, ⇑ Uparrow arrow.t.double, ⇓ Downarrow arrow.b.double,
⇕ Updownarrow arrow.t.b.double, ↗ nearrow arrow.tr, ↘ searrow arrow.br, ↙ swarrow arrow.bl,
↖ nwarrow arrow.tl
""",
    "open": "{ { {, ⟨ langle, ⌊ lfloor floor.l, ⌈ lceil ceil.l",
    "close": "} } }, ⟩ rangle, ⌋ rfloor floor.r, ⌉ rceil ceil.r",
    "punct": "⋅ cdotp dot, . ldotp .",
    "inner": "… ldots dots.h, ⋯ cdots dots.h.c, ⋱ ddots dots.down",
}

_AMSMATH: dict[Atom, str] = {
    "ord": """
𝛤 varGamma, 𝛥 varDelta, 𝛩 varTheta, 𝛬 varLambda, 𝛯 varXi, 𝛱 varPi, 𝛴 varSigma, 𝛶 varUpsilon, 𝛷 varPhi,
𝛹 varPsi, 𝛺 varOmega
""",
    "op": "∬ iint integral.double, ∭ iiint integral.triple, ⨌ iiiint integral.quad",
    "open": "| lvert |, ‖ lVert bar.v.double",
    "close": "| rvert |, ‖ rVert bar.v.double",
}

_AMSSYMB: dict[Atom, str] = {
    "ord": """
ϝ digamma, ϰ varkappa kappa.alt, ℶ beth, ℷ gimel, ℸ daleth, ℏ hslash, ð eth, ℧ mho, Ⅎ Finv, ⅁ Game,
∁ complement complement, ∄ nexists exists.not, ∅ varnothing emptyset, ‵ backprime, □ square square,
■ blacksquare square.filled, ◊ lozenge, ⧫ blacklozenge, ★ bigstar, ▴ blacktriangle, ▾ blacktriangledown,
▿ triangledown, ∡ measuredangle, ∢ sphericalangle, Ⓢ circledS, ® circledR, ✓ checkmark checkmark,
✠ maltese, ¥ yen, ⟋ diagup, ⟍ diagdown
""",
    "bin": """
∔ dotplus, ∖ smallsetminus without, ⋒ Cap, ⋓ Cup, ⊼ barwedge, ⊻ veebar, ⩞ doublebarwedge,
⊟ boxminus minus.square, ⊠ boxtimes times.square, ⊡ boxdot dot.square, ⊞ boxplus plus.square,
⋇ divideontimes, ⋉ ltimes times.l, ⋊ rtimes times.r, ⋋ leftthreetimes, ⋌ rightthreetimes, ⋏ curlywedge,
⋎ curlyvee, ⊝ circleddash, ⊛ circledast, ⊚ circledcirc, ⬝ centerdot, ⊺ intercal, ⋖ lessdot, ⋗ gtrdot,
⊲ lhd, ⊳ rhd, ⊴ unlhd, ⊵ unrhd
""",
    "rel": """
≦ leqq, ⩽ leqslant lt.eq.slant, ⪕ eqslantless, ≲ lesssim lt.tilde, ⪅ lessapprox, ≊ approxeq, ⋘ lll,
≶ lessgtr, ⋚ lesseqgtr, ⪋ lesseqqgtr, ≑ doteqdot, ≓ risingdotseq, ≒ fallingdotseq, ∽ backsim, ⋍ backsimeq,
⫅ subseteqq, ⋐ Subset, ⊏ sqsubset, ≼ preccurlyeq, ⋞ curlyeqprec, ≾ precsim, ⪷ precapprox,
⊲ vartriangleleft, ⊴ trianglelefteq, ⊨ vDash, ⊪ Vvdash, ⌣ smallsmile, ⌢ smallfrown, ≏ bumpeq, ≎ Bumpeq,
≧ geqq, ⩾ geqslant gt.eq.slant, ⪖ eqslantgtr, ≳ gtrsim gt.tilde, ⪆ gtrapprox, ⋙ ggg, ≷ gtrless,
⋛ gtreqless, ⪌ gtreqqless, ≖ eqcirc, ≗ circeq, ≜ triangleq eq.delta, ∼ thicksim tilde,
≈ thickapprox approx, ⫆ supseteqq, ⋑ Supset, ⊐ sqsupset, ≽ succcurlyeq, ⋟ curlyeqsucc, ≿ succsim,
⪸ succapprox, ⊳ vartriangleright, ⊵ trianglerighteq, ⊩ Vdash, ∣ shortmid divides, ∥ shortparallel parallel,
≬ between, ⋔ pitchfork, ∝ varpropto prop, ◀ blacktriangleleft, ▶ blacktriangleright, ∴ therefore therefore,
∵ because because, ϶ backepsilon, ≂ eqsim, ▵ vartriangle, ≮ nless, ≰ nleq, ⪇ lneq, ≨ lneqq, ≨ lvertneqq,
⋦ lnsim, ⪉ lnapprox, ⊀ nprec, ⋠ npreceq, ⋨ precnsim, ⪹ precnapprox, ⪵ precneqq, ≁ nsim, ∤ nmid,
∤ nshortmid, ⊬ nvdash, ⊭ nvDash, ⊮ nVdash, ⊯ nVDash, ⋪ ntriangleleft, ⋬ ntrianglelefteq, ⊈ nsubseteq,
⊊ subsetneq subset.neq, ⊊ varsubsetneq, ⫋ subsetneqq, ⫋ varsubsetneqq, ≯ ngtr, ≱ ngeq, ⪈ gneq, ≩ gneqq,
≩ gvertneqq, ⋧ gnsim, ⪊ gnapprox, ⊁ nsucc, ⋡ nsucceq, ⋩ succnsim, ⪺ succnapprox, ⪶ succneqq, ≇ ncong,
∦ nparallel, ∦ nshortparallel, ⋫ ntriangleright, ⋭ ntrianglerighteq, ⊉ nsupseteq, ⊋ supsetneq supset.neq,
⊋ varsupsetneq, ⫌ supsetneqq, ⫌ varsupsetneqq, ⇠ dashleftarrow, ⇢ dashrightarrow, ⇇ leftleftarrows,
⇉ rightrightarrows, ⇆ leftrightarrows, ⇄ rightleftarrows, ⇚ Lleftarrow, ⇛ Rrightarrow, ↞ twoheadleftarrow,
↠ twoheadrightarrow, ↢ leftarrowtail, ↣ rightarrowtail, ↫ looparrowleft, ↬ looparrowright,
⇋ leftrightharpoons, ↶ curvearrowleft, ↷ curvearrowright, ↺ circlearrowleft, ↻ circlearrowright, ↰ Lsh,
↱ Rsh, ⇈ upuparrows, ⇊ downdownarrows, ↿ upharpoonleft, ↾ upharpoonright, ⇃ downharpoonleft,
⇂ downharpoonright, ⊸ multimap, ↭ leftrightsquigarrow, ⇝ rightsquigarrow, ↚ nleftarrow, ↛ nrightarrow,
⇍ nLeftarrow, ⇏ nRightarrow, ↮ nleftrightarrow, ⇎ nLeftrightarrow
""",
    "open": "⌜ ulcorner, ⌞ llcorner",
    "close": "⌝ urcorner, ⌟ lrcorner",
}

# The centered colons of mathtools, in plain TeX, so that a paper needs no package for them.
# TeX centers an operator that is one ordinary character, and 58 is the colon as such a character.
_COLON = r"\mathrel{\mathop{\mathchar58}}"
_TWO_COLONS = rf"{_COLON}\mkern-0.9mu{_COLON}"
_COLONS = {
    "vcentcolon": Symbol("∶", _COLON, "∶", "rel"),
    "coloneqq": Symbol("≔", rf"\mathrel{{{_COLON}\mkern-1.2mu=}}", ":=", "rel"),
    "eqqcolon": Symbol("≕", rf"\mathrel{{=\mkern-1.2mu{_COLON}}}", "=:", "rel"),
    "dblcolon": Symbol("∷", rf"\mathrel{{{_TWO_COLONS}}}", 'class("relation", ∶ #h(-0.05em) ∶)', "rel"),
    "Coloneqq": Symbol(
        "⩴",
        rf"\mathrel{{{_TWO_COLONS}\mkern-1.2mu=}}",
        'class("relation", ∶ #h(-0.05em) ∶ #h(-0.07em) =)',
        "rel",
    ),
}

_ALIASES = """
le leq, ge geq, ne neq, to rightarrow, gets leftarrow, land wedge, lor vee, lnot neg, owns ni, Vert |,
lbrace {, rbrace }, dag dagger, ddag ddagger, $ mathdollar, pounds mathsterling, mathsection S,
mathparagraph P, mathellipsis ldots, dotsc ldots, dotso ldots, hdots ldots, dotsb cdots, dotsm cdots,
dotsi cdots, Box square, Diamond lozenge, Join bowtie, leadsto rightsquigarrow, doublecap Cap,
doublecup Cup, llless lll, gggtr ggg, Doteq doteqdot, restriction upharpoonright, dasharrow dashrightarrow,
coloneq coloneqq, intop int, ointop oint, smallint int, varbigtriangleup bigtriangleup,
varbigtriangledown bigtriangledown, _ mathunderscore, arrowvert vert, Arrowvert |,
Coloneq Coloneqq, eqcolon eqqcolon
"""

# Commands for the characters that can also be typed.
_SPELLED_OUT = """
ordinarycolon :, vert |, lbrack [, rbrack ], lparen (, rparen ), lt <, gt >, llbracket ⟦, rrbracket ⟧,
omicron o, lgroup (, rgroup )
"""

# The characters that both dialects write as they are.
_AS_TYPED: dict[Atom, str] = {
    "ord": ascii_letters + digits + "|.@",
    "bin": "+",
    "rel": "=<>:",
    "punct": ",;",
    "open": "([",
    "close": ")]!?",
}

NULL = Symbol("", ".", "")
"""The empty delimiter of `\\left.` and `\\right.`."""

COMMANDS: dict[str, Symbol] = {}
"""Symbols by the name of their command."""

CHARACTERS: dict[str, Symbol] = {
    **{char: Symbol(char, char, char, atom) for atom, chars in _AS_TYPED.items() for char in chars},
    "-": Symbol("−", "-", "-", "bin"),
    "/": Symbol("/", "/", "\\/"),
    # stmaryrd, which has these two, is not part of a usual TeX installation.
    "⟦": Symbol("⟦", r"\mathopen{[\![}", "⟦", "open"),
    "⟧": Symbol("⟧", r"\mathclose{]\!]}", "⟧", "close"),
}
"""Symbols by the character that may be typed for them."""


def _fill() -> None:
    tables = {"": _LATEX, "amsmath": _AMSMATH, "amssymb": _AMSSYMB}
    for package, table in tables.items():
        for atom, entries in table.items():
            for char, name, *typst in map(str.split, entries.split(",")):
                COMMANDS[name] = Symbol(char, "\\" + name, typst[0] if typst else char, atom, package)
                if not char.isascii():
                    CHARACTERS.setdefault(char, COMMANDS[name])
    for name, symbol in _COLONS.items():
        COMMANDS[name] = CHARACTERS[symbol.char] = symbol
    for name, char in map(str.split, _SPELLED_OUT.split(",")):
        COMMANDS[name] = CHARACTERS[char]
    for alias, name in map(str.split, _ALIASES.split(",")):
        COMMANDS[alias] = COMMANDS[name]
    for char, same in zip("*−–·•\u00b5∆⨯\u2329\u232aο\u2126∊", "∗--⋅∙μΔ×⟨⟩oΩ∈", strict=True):
        CHARACTERS[char] = CHARACTERS[same]


_fill()

DELIMITERS = frozenset("()[]{}⟨⟩⌊⌋⌈⌉⟦⟧|‖/\\↑↓↕⇑⇓⇕")
"""The characters that can grow."""
