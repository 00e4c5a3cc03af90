# Three heads over a photograph that still looks like one. The plain image, the bar and the small print each come once.
kind: overlay
data: {file: ../data/dinov2_cat_cls.npy, axes: [head, key]}
image: ../data/cat.jpg
head: [0, 3, 5]
width: 14cm
