# A vision transformer's CLS attention lights up its image. `view: cells` and `view: smooth` color it instead.
kind: overlay
image: ../data/cat.jpg
data: {file: ../data/dinov2_cat_cls.npy, axes: [head, key]}
head: 5
color_scale: {max: 0.008}
view: spotlight
prefix_tokens: 1
patches: [16, 16]
