"""Swaps words for random WordNet synonyms, as article spinners do.

It reads WordNet's own files, so that it shares no table and no mistake with cribcheck.
"""

import random
import re
from collections import defaultdict
from pathlib import Path

PARTS = ["noun", "verb", "adj", "adv"]

# WordNet's detachment rules: an ending, and what the lemma has in its place.
ENDINGS = {
    "noun": [("s", ""), ("ses", "s"), ("xes", "x"), ("zes", "z"), ("ches", "ch"), ("shes", "sh"), ("ies", "y")],
    "verb": [("s", ""), ("ies", "y"), ("es", ""), ("ed", "e"), ("ed", ""), ("ing", "e"), ("ing", "")],
    "adj": [("er", ""), ("est", ""), ("er", "e"), ("est", "e")],
    "adv": [],
}

FUNCTION_WORDS = frozenset(
    """a about above after again against all also am an and any are as at be because been before being below between
    both but by can could did do does doing down during each few for from further had has have having he her here hers
    him his how i if in into is it its just may me might more most must my no nor not now of off on once only or other
    our out over own same shall she should so some such than that the their them then there these they this those
    through to too under until up very was we were what when where which while who whom why will with would you
    your""".split()
)

WORD = re.compile(r"(?<![\w'’])[A-Za-z]+(?![\w'’])")


class Spinner:
    def __init__(self, folder: Path) -> None:
        self.synonyms: dict[tuple[str, str], set[str]] = defaultdict(set)
        self.irregular_lemmas: dict[tuple[str, str], list[str]] = {}
        self.irregular_forms: dict[tuple[str, str, str], str] = {}
        for part in PARTS:
            for line in (folder / f"data.{part}").read_text("latin-1").splitlines():
                if not line.startswith(" "):
                    fields = line.split()
                    members = [word.split("(")[0] for word in fields[4 : 4 + 2 * int(fields[3], 16) : 2]]
                    words = {word for word in members if word.isalpha() and word.islower()}
                    for word in words:
                        self.synonyms[word, part] |= words - {word}
            for line in (folder / f"{part}.exc").read_text("latin-1").splitlines():
                form, *lemmas = line.split()
                self.irregular_lemmas[form, part] = lemmas
                for lemma in lemmas:
                    self.irregular_forms.setdefault((lemma, part, inflection(form, part)), form)

    def replacements(self, word: str) -> list[str]:
        """Every synonym of every sense of `word`, inflected as it is."""
        found = set()
        for part in PARTS:
            found |= self.synonyms.get((word, part), set())
            regular = [word.removesuffix(old) + new for old, new in ENDINGS[part] if word.endswith(old)]
            for lemma in self.irregular_lemmas.get((word, part), regular):
                for synonym in self.synonyms.get((lemma, part), ()):
                    found.add(self.inflect(synonym, part, inflection(word, part)))
        return sorted(found - {word})

    def inflect(self, lemma: str, part: str, ending: str) -> str:
        if irregular := self.irregular_forms.get((lemma, part, ending)):
            return irregular
        if ending != "ing" and re.search(r"[^aeiou]y$", lemma):
            return lemma[:-1] + ("ies" if ending == "s" else "i" + ending)
        if ending == "s":
            return lemma + ("es" if re.search(r"(s|x|z|ch|sh)$", lemma) else "s")
        keeps_e = ending == "ing" and re.search(r"(ee|ye|oe|^be)$", lemma)
        return (lemma if keeps_e else lemma.removesuffix("e")) + ending

    def spin(self, text: str, share: float, chance: random.Random) -> str:
        """`text` with `share` of the content words that have a synonym replaced."""
        choices = {
            match.start(): self.replacements(match[0].lower())
            for match in WORD.finditer(text)
            if match[0].lower() not in FUNCTION_WORDS and len(match[0]) > 1
        }
        replaceable = [start for start, words in choices.items() if words]
        chosen = set(chance.sample(replaceable, round(share * len(replaceable))))

        def swap(match: re.Match[str]) -> str:
            if match.start() not in chosen:
                return match[0]
            word = chance.choice(choices[match.start()])
            return word.capitalize() if match[0][0].isupper() else word

        return WORD.sub(swap, text)


def inflection(form: str, part: str) -> str:
    """The regular ending that does the job of an inflected `form`."""
    if part == "noun":
        return "s"
    if part == "verb":
        return next((ending for ending in ("ing", "s") if form.endswith(ending)), "ed")
    return "est" if form.endswith("st") else "er"
