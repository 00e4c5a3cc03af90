# Three heads over one image, on one scale. The image and the bar are drawn once, and each head names its panel.
kind: panels
each:
  kind: overlay
  image: ../data/cat.jpg
  data: {file: ../data/dinov2_cat_cls.npy, axes: [head, key]}
  view: smooth
  color_scale: {max: 0.015}
share: color_scale
width: 14cm
panels: [{head: 0}, {head: 2}, {head: 5}]
