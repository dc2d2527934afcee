"""A graph network with a head for each public source. See docs/model-card.md.

Only training it needs PyTorch. Everything else runs the exported weights in ONNX Runtime.
"""
