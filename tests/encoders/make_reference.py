"""Write the vectors that the parity tests compare with. It needs the `peers` extra; the tests do not.

python -m tests.encoders.make_reference
"""

from pathlib import Path

import numpy as np

MODELS = ["all-MiniLM-L6-v2", "all-mpnet-base-v2", "paraphrase-multilingual-MiniLM-L12-v2"]
TEXTS = [
    "The harbour froze early that winter, and the ferries stopped.",
    "",
    "  Größe, café, niño 😀 机器学习 आधुनिक\tend ",
    "ok",
    " ".join(f"Sentence {number} of a report that runs past every window." for number in range(60)),
    "gap" + " " * 6000 + "after a long run of spaces",
]
REFERENCE = Path(__file__).parents[1] / "data" / "sentence_transformers.npz"


def main():
    import torch
    from sentence_transformers import SentenceTransformer

    vectors = {}
    for name in MODELS:
        model = SentenceTransformer(f"sentence-transformers/{name}", device="cpu")
        inputs = model.tokenizer(TEXTS[:1], return_tensors="pt")
        with torch.no_grad():
            states = model[0].auto_model(**inputs, output_hidden_states=True).hidden_states
        vectors[f"{name} ids"] = inputs["input_ids"].numpy()
        vectors |= {f"{name} {depth}": states[depth][0, :4].numpy() for depth in (0, 1)}
        vectors[f"{name} pooled"] = model.encode(TEXTS)
    np.savez_compressed(REFERENCE, **vectors)


if __name__ == "__main__":
    main()
