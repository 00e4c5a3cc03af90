# Cross-attention in colors: three French queries read four English keys.
kind: steps
tokens: [Le, chat, noir]
memory: [The, black, cat, sleeps]
d_model: 4
view: colors
focus: chat
