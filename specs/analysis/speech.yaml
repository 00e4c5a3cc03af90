# Nine labelled rows over thirty seconds, each with a mark that can be seen. Frames may be pooled, and rows may not.
kind: heatmap
data: ../data/speech_frames.npz
key_axis: {step: 0.02, unit: s}
venue: ieee
width: column
height: 4cm
