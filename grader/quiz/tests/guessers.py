"""Students who know nothing of the lessons, and go by how the options look.

A measure gives each option a number, and makes four rules: take the option that it ranks lowest,
second, third or highest. Options that tie share the mark, as if one were picked at random.
"""
import math
import re
from collections import Counter, defaultdict
from difflib import SequenceMatcher
from functools import cache

CHANCE = 0.25
MOST_ON_A_QUESTION = 0.40
MOST_ON_A_KIND = 0.30
RANKS = ["lowest", "second lowest", "second highest", "highest"]
COACHED = "what works in other lessons"


@cache
def words(text):
    return re.findall(r"-?\d+(?:\.\d+)?|\w+", text)


def names(text):
    return re.findall(r"[A-Za-z_]\w*", text)


def numbers(text):
    return [float(word) for word in words(text) if re.match(r"-?\d", word)]


@cache
def likeness(a, b):
    return SequenceMatcher(None, *sorted([a, b]), autojunk=False).ratio()


@cache
def edit_size(a, b):
    blocks = SequenceMatcher(None, a, b, autojunk=False).get_opcodes()
    return sum(max(i2 - i1, j2 - j1) for tag, i1, i2, j1, j2 in blocks if tag != "equal")


def text_measures(option, others, stem):
    mine, given = words(option), set(words(stem))
    sums = [sum(numbers(text)) for text in (option, *others)]
    return {
        "length": len(option),
        "number of different words": len(set(mine)),
        "likeness to the others": sum(likeness(option, other) for other in others),
        "likeness to its nearest twin": max(likeness(option, other) for other in others),
        "words shared with the others": sum(len(set(mine) & set(words(other))) for other in others),
        "votes, place by place": sum(a == b for other in others for a, b in zip(mine, words(other))),
        "share of words from the question": sum(word in given for word in mine) / max(len(mine), 1),
        "first number": (numbers(option) or [0])[0],
        "sum of numbers": sums[0],
        "distance from the mean": abs(sums[0] - sum(sums) / 4),
        "gap to the nearest value": min(abs(sums[0] - other) for other in sums[1:]),
        "round numbers": len(re.findall(r"[05]\b(?!\.\d)", option)),
        "zeros and noes": numbers(option).count(0) + mine.count("false"),
    }


def change_measures(change, others, listing, prose):
    number, line = change
    listed = listing[number].strip()
    uses = Counter(names("\n".join([*listing[:number], line, *listing[number + 1:]])))
    told = set(names(prose))
    return {
        "line number": number,
        "options on the same line": sum(number == other for other, _ in others),
        "distance from the other lines": sum(abs(number - other) for other, _ in others),
        "size of the edit": edit_size(listed, line),
        "likeness to the listed line": likeness(listed, line),
        "growth of the line": len(line) - len(listed),
        "length of the listed line": len(listed),
        "depth of the line": len(listing[number]) - len(listing[number].lstrip()),
        "names left unused": sum(count == 1 for count in uses.values()),
        "names gained": len(set(names(line))) - len(set(names(listed))),
        "names gained from the text": len(told & set(names(line))) - len(told & set(names(listed))),
        "constants gained": len(numbers(line)) - len(numbers(listed)),
        "shared line, then shortest edit": 1000 * any(number == other for other, _ in others) - edit_size(listed, line),
    }


def measures(options, stem, listing):
    """For each option, its measures by name. listing is None unless the options change its lines."""
    def rest(things, i):
        return things[:i] + things[i + 1:]

    if not listing:
        return [text_measures(option, rest(options, i), stem) for i, option in enumerate(options)]
    found = [re.fullmatch(r"Line (\d+) should be (.*)", option) for option in options]
    changes, lines = [(int(match[1]) - 1, match[2]) for match in found], [match[2] for match in found]
    prose = stem[:stem.index("\xa01  ")]
    return [text_measures(lines[i], rest(lines, i), stem) |
            change_measures(changes[i], rest(changes, i), listing.split("\n"), prose) for i in range(4)]


def picks(options, stem, listing):
    """For each rule, the options among which it picks at random."""
    measured = measures(options, stem, listing)
    picked = {f"letter {letter}": (i,) for i, letter in enumerate("ABCD")}
    for name in measured[0]:
        values = [round(one[name], 9) for one in measured]
        for rank, value in zip(RANKS, sorted(values)):
            picked[f"{rank} {name}"] = tuple(i for i in range(4) if values[i] == value)
    return picked


def mark(picked, right):
    return (right in picked) / len(picked)


class Bank:
    """The versions of one question. Each is its options, its stem, its listing and the right index."""

    def __init__(self, name, kind, versions):
        self.name, self.kind, self.count = name, kind, len(versions)
        self.sat = [(picks(options, stem, listing), right) for options, stem, listing, right in versions]
        self.rates = {rule: sum(mark(picked[rule], right) for picked, right in self.sat) / self.count
                      for rule in self.sat[0][0]}
        if kind != "fault":
            self.rates["the answer that was right most often before"] = self.hearsay(versions)

    def hearsay(self, versions):
        wins, total = Counter(), 0
        for options, _, _, right in versions:
            total += mark(best_of([wins[option] for option in options]), right)
            wins[options[right]] += 1
        return total / self.count

    def coach(self, others):
        """Add a student who weighs all the rules by how they did on other questions of this kind."""
        weights = {rule: math.log(0.01 + sum(other.rates[rule] for other in others) / len(others))
                   for rule in self.sat[0][0]}
        total = 0
        for picked, right in self.sat:
            scores = [0] * 4
            for rule, options in picked.items():
                for i in options:
                    scores[i] += weights[rule] / len(options)
            total += mark(best_of(scores), right)
        self.rates[COACHED] = total / self.count

    def best(self):
        return max(self.rates.items(), key=lambda pair: pair[1])


def best_of(scores):
    return [i for i, score in enumerate(scores) if score > max(scores) - 1e-9]


def limit(most, count):
    """With few versions, luck alone takes one of so many rules six standard errors above chance."""
    return max(most, CHANCE + 6 * math.sqrt(CHANCE * (1 - CHANCE) / count))


def by_kind(banks):
    kinds = defaultdict(list)
    for bank in banks:
        kinds[bank.kind].append(bank)
    return kinds


def coach_all(banks):
    for group in by_kind(banks).values():
        for bank in group if len(group) > 1 else ():
            bank.coach([other for other in group if other is not bank])


def mean_rates(banks):
    """Of the rules that apply to all of these."""
    return {rule: sum(bank.rates[rule] for bank in banks) / len(banks)
            for rule in banks[0].rates if all(rule in bank.rates for bank in banks)}


def problems(banks):
    for bank in banks:
        rule, rate = bank.best()
        if rate > limit(MOST_ON_A_QUESTION, bank.count):
            yield f"{bank.name}, guessed blindly: {rate:.0%} by taking {rule}"
    for kind, group in by_kind(banks).items():
        # A few questions may each be within their limit, and lean the same way.
        most = MOST_ON_A_KIND if len(group) >= 10 else MOST_ON_A_QUESTION
        for rule, rate in mean_rates(group).items():
            if rate > limit(most, sum(bank.count for bank in group)):
                yield f"the kind {kind}, guessed blindly: {rate:.0%} by taking {rule}"
