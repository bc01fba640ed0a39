"""Optional search by meaning: embedding models, a sqlite-vec cache of their vectors, and reranking models."""

import os

# onnxruntime reads this as it is imported, by us or by sentence-transformers. Without it, it stores a device id
# and calls its makers. Turning its telemetry off after the import is too late.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
