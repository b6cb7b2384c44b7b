#!/usr/bin/env python3
"""Compares cribcheck's sentence vectors with those of Hugging Face's transformers.

    pip install torch transformers
    benches/semantic_reference.py [DATA]

With --write it also rewrites the reference vectors that `.ci/checks/semantic` checks against.
"""

import json
import re

import common
import torch
from semantic import MODEL, example
from transformers import AutoModel, AutoTokenizer

REFERENCE = common.ROOT / ".ci/semantic/reference.json"

AWKWARD = [
    "The tide turns twice a day.",
    "भरती दिवसातून दोनदा येते; दर्‍याखोऱ्यांत पाऊस ७.५ सें.मी. पडला।",
    "Ｗide  letters, the ﬁnal café…\tand 潮汐 🜁🜂",
    "a sentence longer than the model reads " * 30,
]


def main() -> None:
    parser = common.parser(__doc__)
    parser.add_argument("--write", action="store_true")
    arguments = parser.parse_args()
    sentences = list(AWKWARD)
    for side in ["src", "susp"]:
        for path in sorted((arguments.data / "crosslang" / side).iterdir())[:50]:
            sentences += re.split(r"(?<=[.?!])\s+|\n", path.read_text("utf-8"))[1:3]

    tokenizer, model = AutoTokenizer.from_pretrained(MODEL), AutoModel.from_pretrained(MODEL)
    with torch.no_grad():
        inputs = (tokenizer(text, truncation=True, max_length=128, return_tensors="pt") for text in sentences)
        theirs = torch.nn.functional.normalize(torch.cat([model(**i).last_hidden_state.mean(1) for i in inputs]))
    ours = torch.tensor(common.json_lines(example("embed", stdin="\n".join(sentences) + "\n")[0]))
    cosines = (ours * theirs).sum(1)
    print(f"{len(sentences)} sentences: least cosine {cosines.min():.6f}, mean {cosines.mean():.6f}")
    if arguments.write:
        rows = [[text, [round(x, 4) for x in vector]] for text, vector in zip(AWKWARD, theirs.tolist())]
        REFERENCE.write_text(json.dumps(rows, ensure_ascii=False, separators=(",", ":")) + "\n", "utf-8")


if __name__ == "__main__":
    main()
