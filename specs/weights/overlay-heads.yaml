# Three heads over one image, without the plain image, on one scale.
kind: panels
each:
  kind: overlay
  image: ../data/vit_input.png
  data: {file: ../data/vit_cls_last_layer.npy, axes: [head, key]}
  show_image: false
share: color_scale
width: 14cm
panels: [{head: 0}, {head: 1}, {head: 2}]
