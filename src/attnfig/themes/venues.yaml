# Lengths are TeX points, measured by compiling each style file. A venue of one column has no `column`.
# `also` lists names that get this venue as a hint. The rules are worded in diagrams/venue_rules.py.
neurips: {text: 397.48, font: times, font_size: 8, rules: [type1-or-truetype], also: [nips]}
icml: {column: 234.88, text: 487.82, font: times, font_size: 8, min_stroke: 0.5, rules: [type1, no-title]}
iclr: {text: 397.48, font: times, font_size: 8}
aistats: {column: 234.88, text: 487.82, font: serif, font_size: 8}
# The body is in Palatino, which not every engine has.
colm: {text: 397.48, font: times, font_size: 8}
acl: {column: 219.09, text: 455.24, font: times, font_size: 8, rules: [gray], also: [emnlp, naacl, eacl, aacl]}
cvpr: {column: 237.14, text: 496.86, font: times, font_size: 8, rules: [body-font], also: [iccv, wacv]}
aaai: {column: 239.39, text: 505.89, font: times, font_size: 9, min_text: 9, rules: [no-cid, cmyk, no-input]}
ieee: {column: 252, text: 516, font: times, font_size: 8, min_text: 8, also: [ieeetran]}
ieee-compsoc: {column: 243.91, text: 505.89, font: times, font_size: 8, min_text: 8, also: [compsoc]}
# The body is in Libertine. Times is the nearest face that every engine has.
acm: {column: 241.15, text: 506.30, font: times, font_size: 8, also: [acmart, sigconf]}
acmsmall: {text: 395.82, font: times, font_size: 8}
acm-manuscript: {text: 430.00, font: times, font_size: 8, also: [manuscript]}
lncs: {text: 347.12, font: serif, font_size: 8, min_text: 6, also: [llncs, springer]}
beamer: {text: 398.34, height: 252.07, font: sans, font_size: 8, also: [slides]}
