# A vision transformer's CLS attention over its image. The peak is 0.034, so the scale follows the data.
kind: overlay
image: ../data/vit_input.png
data: {file: ../data/vit_cls_last_layer.npy, axes: [head, key]}
head: mean
prefix_tokens: 1
patches: [14, 14]
