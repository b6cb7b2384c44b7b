"""Takes Marathi words apart and inflects them again, for generating disguised text.

It shares no rule or list with cribcheck's stemmer: it generates forms from the Marathi WordNet's
lemmas and looks words up among them. Its grammar is rough, and it does not keep agreement.
"""

import random
import re
from collections import Counter, defaultdict
from pathlib import Path
from typing import NamedTuple

WORD = re.compile("[\u0900-\u0963\u200c\u200d]+")

NOUN, ADJECTIVE, VERB, ADVERB = "01", "02", "03", "04"

# Suffixes in one row can stand for each other.
CASES = [
    ["त", "मध्ये"],
    ["तील", "मधील", "तल्या"],
    ["तून", "मधून", "पासून"],
    ["ला", "स"],
    ["ने", "कडून", "द्वारे"],
    ["चा", "ची", "चे", "च्या"],
    ["साठी", "करिता"],
    ["वर", "वरती"],
    ["मुळे"],
    ["कडे"],
    ["नंतर"],
    ["बद्दल", "विषयी", "बाबत"],
    ["सोबत", "बरोबर", "सह"],
    ["नुसार", "प्रमाणे"],
]
PLURAL_CASES = {"ला": "ना", "ने": "नी"}
VERB_ENDINGS = [
    ["तो", "ते", "तात", "त", "णार", "ला", "ली", "ले", "ल्या"],
    ["लेला", "लेली", "लेले", "लेल्या", "णारा", "णारी", "णाऱ्या"],
    ["ण्यासाठी", "ण्याकरिता", "ायला", "ण्यास", "ण्यात"],
    ["ून", "ताना", "ल्यावर", "ल्याने"],
    ["णे", "ण्याचा", "ण्याची", "ण्याचे"],
]


class Analysis(NamedTuple):
    lemma: str
    part: str
    suffix: str = ""
    is_plural: bool = False


def obliques(noun: str) -> list[str]:
    """A noun's possible oblique stems. Which is right depends on its gender, which is not given."""
    if noun[-1] in "ाीे":
        y_stem = re.sub("र$", "ऱ", noun[:-1]) + "्या"
        return {"ा": [y_stem, noun[:-1] + "े"], "ी": [noun, y_stem], "े": [y_stem]}[noun[-1]]
    if "क" <= noun[-1] <= "ह":
        short = re.sub("ी(?=.$)", "ि", re.sub("ू(?=.$)", "ु", noun))
        return [short + "ा", short + "ी", short + "े"]
    return [noun]


def attach(oblique: str, suffix: str, is_plural: bool) -> str:
    if is_plural:
        return re.sub("े$", "ा", oblique) + "ं" + PLURAL_CASES.get(suffix, suffix)
    return oblique + suffix


class Words:
    def __init__(self, lexicons: Path, running_text: str) -> None:
        self.counts = Counter(WORD.findall(running_text))
        self.synsets: dict[tuple[str, str], list[str]] = {}
        self.members: dict[str, list[str]] = defaultdict(list)
        for line in (lexicons / "marathiwn-1.3/index_txt").read_text("utf-8").splitlines():
            lemma, part, pointers, *rest = line.split()
            if WORD.fullmatch(lemma) and len(lemma) > 1:
                self.synsets[lemma, part] = rest[int(pointers) + 1 :]
                for synset in self.synsets[lemma, part]:
                    self.members[synset].append(lemma)

        self.glosses: dict[str, list[str]] = {}
        self.glossed: dict[str, list[str]] = defaultdict(list)
        for line in (lexicons / "pavlick-dict/dict.mr").read_text("utf-8").lower().splitlines():
            word, *glosses = line.split("\t")
            self.glosses[word] = glosses
            for gloss in glosses:
                self.glossed[gloss].append(word)

        self.analyses: dict[str, Analysis] = {}
        self.uses: Counter[str] = Counter()
        self.oblique_uses: Counter[tuple[str, str]] = Counter()
        for lemma, part in sorted(self.synsets, key=lambda key: -self.counts[key[0]]):
            for form, analysis, oblique in self.forms(lemma, part):
                if form in self.counts:
                    self.analyses.setdefault(form, analysis)
                    self.uses[lemma] += self.counts[form]
                    self.oblique_uses[lemma, oblique] += self.counts[form]
        self.function_words = {word for word, _ in self.counts.most_common(60)}

    @staticmethod
    def forms(lemma: str, part: str) -> list[tuple[str, Analysis, str]]:
        forms = [(lemma, Analysis(lemma, part), "")]
        if part == NOUN:
            for oblique in obliques(lemma):
                for suffix in sum(CASES, []):
                    for plural in (False, True):
                        forms.append((attach(oblique, suffix, plural), Analysis(lemma, part, suffix, plural), oblique))
        elif part == ADJECTIVE and lemma.endswith("ा"):
            forms += [(lemma[:-1] + end, Analysis(lemma, part, end), "") for end in ("ी", "े", "्या")]
        elif part == VERB and re.search(".[क-ह]णे$", lemma):
            forms = [(lemma[:-2] + end, Analysis(lemma, part, end), "") for end in sum(VERB_ENDINGS, [])]
        return forms

    def analyse(self, word: str) -> Analysis | None:
        return None if word in self.function_words else self.analyses.get(word)

    def write(self, word: Analysis) -> str:
        lemma, part, suffix, is_plural = word
        if part == NOUN and suffix:
            return attach(max(obliques(lemma), key=lambda stem: self.oblique_uses[lemma, stem]), suffix, is_plural)
        if part == ADJECTIVE and suffix and lemma.endswith("ा"):
            return re.sub("र्या$", "ऱ्या", lemma[:-1] + suffix)
        if part == VERB and suffix and re.search(".[क-ह]णे$", lemma):
            return lemma[:-2] + suffix
        return lemma

    @staticmethod
    def reinflect(word: Analysis, chance: random.Random) -> Analysis:
        """The same lemma in another case, number or tense."""

        def other(rows: list[list[str]]) -> str:
            row = next((row for row in rows if word.suffix in row), [])
            return chance.choice([suffix for suffix in row if suffix != word.suffix] or [word.suffix])

        if word.part == NOUN and word.suffix:
            return word._replace(suffix=other(CASES), is_plural=word.is_plural != (chance.random() < 0.4))
        if word.part == NOUN:
            return word._replace(suffix=chance.choice(["ला", "चा", "ची", "चे", "ने"]))
        if word.part == ADJECTIVE:
            return word._replace(suffix=other([["", "ी", "े", "्या"]]))
        return word._replace(suffix=other(VERB_ENDINGS))

    def wordnet_synonyms(self, word: Analysis) -> list[str]:
        return [other for synset in self.synsets[word.lemma, word.part][:2] for other in self.members[synset]]

    def dictionary_synonyms(self, word: Analysis) -> list[str]:
        """Words with the same English translation: noisy, but from neither of cribcheck's tables."""
        translations = self.glosses.get(word.lemma, [])
        same = [other for gloss in translations for other in self.glossed[gloss]]
        return [other for other in same if WORD.fullmatch(other) and other[:2] != word.lemma[:2]]

    def swap(self, word: Analysis, synonyms: list[str], chance: random.Random) -> Analysis:
        """One of `synonyms`, likelier the more it is used, as a writer would choose."""
        others = sorted(set(synonyms) - {word.lemma})
        if not others:
            return word
        return word._replace(lemma=chance.choices(others, [1 + self.uses[other] for other in others])[0])
