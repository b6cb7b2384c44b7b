#!/usr/bin/env python3
"""Writes word-vectors.bin: a small vector for each common English stem.

Each stem is embedded as its commonest spelling in the given folders of text, by all-MiniLM-L6-v2,
and reduced to its first principal components. The file holds every stem's hash (four bytes, little
endian), then every stem's vector (signed bytes, of length 127).

    pip install numpy onnxruntime 'tokenizers<0.23' huggingface_hub snowballstemmer==2.2.0 xxhash
    data/fit_word_vectors.py FOLDER...
"""

import re
import sys
from collections import Counter
from pathlib import Path

import numpy
import onnxruntime
import snowballstemmer
import xxhash
from huggingface_hub import hf_hub_download
from tokenizers import Tokenizer

MODEL = "Xenova/all-MiniLM-L6-v2"
STEMS = 14_000
DIMENSIONS = 64
BATCH = 512


def commonest_spellings(folders: list[Path]) -> dict[str, str]:
    """Only lower-case words count: two names of one kind are alike to the model, but no evidence."""
    documents: Counter[str] = Counter()
    for path in sorted(path for folder in folders for path in folder.iterdir()):
        documents.update(sorted(set(re.findall(r"\b[a-z]{2,}\b", path.read_text("utf-8")))))
    stemmer, spellings = snowballstemmer.stemmer("english"), {}
    for word, _ in documents.most_common():
        spellings.setdefault(stemmer.stemWord(word), word)
        if len(spellings) == STEMS:
            break
    return spellings


def embed(words: list[str]) -> numpy.ndarray:
    tokenizer = Tokenizer.from_file(hf_hub_download(MODEL, "tokenizer.json"))
    tokenizer.enable_padding()
    model = onnxruntime.InferenceSession(hf_hub_download(MODEL, "onnx/model.onnx"))
    batches = []
    for start in range(0, len(words), BATCH):
        encodings = tokenizer.encode_batch(words[start : start + BATCH])
        ids, mask = numpy.array([e.ids for e in encodings]), numpy.array([e.attention_mask for e in encodings])
        states = model.run(None, {"input_ids": ids, "attention_mask": mask, "token_type_ids": 0 * ids})[0]
        batches.append((states * mask[:, :, None]).sum(axis=1))
    return numpy.concatenate(batches)


def unit(vectors: numpy.ndarray) -> numpy.ndarray:
    return vectors / numpy.linalg.norm(vectors, axis=1, keepdims=True)


def main() -> None:
    spellings = commonest_spellings([Path(folder) for folder in sys.argv[1:]])
    vectors = unit(embed(list(spellings.values())))
    vectors -= vectors.mean(axis=0)
    components = numpy.linalg.svd(vectors[: STEMS // 2], full_matrices=False).Vh[:DIMENSIONS]
    reduced = (127 * unit(vectors @ components.T)).round().astype("i1")
    hashes = numpy.array([xxhash.xxh3_64_intdigest(stem.encode()) % 2**32 for stem in spellings], "<u4")
    (Path(__file__).parent / "word-vectors.bin").write_bytes(hashes.tobytes() + reduced.tobytes())


if __name__ == "__main__":
    main()
