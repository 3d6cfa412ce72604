"""make test-quiz: sits every version of every question, from the printed pages.

It shares no code with the generator, and reads only quiz.html, key.html and the constants of
quiz.json. It compiles the code as it is printed, and runs it on the numbers as they are printed,
under each of paper.py's ways to round. Every way must lead to the key's option and to no other.
Then guessers.py sits them without working anything out, and must get little more than chance.
"""
import argparse
import copy
import html
import json
import math
import os
import re
import shutil
import subprocess
import sys
import tempfile
from collections import Counter, defaultdict
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from pathlib import Path

import guessers
import importers
import paper

PRINTED = 0.00501  # how far two decimals may be from the value that they stand for
WORDS = {"true": 1, "yes": 1, "false": 0, "no": 0}


@dataclass
class Item:
    name: str
    version: int
    stem: str
    options: list
    right: int


def plain(markup):
    return html.unescape(re.sub(r"<[^>]*>", "", markup)).replace("\u2212", "-")


def read_items(folder):
    sheets = Path(folder, "quiz.html").read_text().split('<section class="version">')[1:]
    keys = Path(folder, "key.html").read_text().split('<table class="answers">')[1:]
    for version, (sheet, key) in enumerate(zip(sheets, keys, strict=True), 1):
        asked = re.findall(r'</h2>\n(.*?)<ol class="options">(.*?)</ol>', sheet, re.S)
        answers = re.findall(r"<tr><td>\d+</td><td>(.*?)</td><td><b>(.)</b>", key)
        for (stem, options), (name, letter) in zip(asked, answers, strict=True):
            yield Item(name, version, stem, re.findall(r"<li>(.*?)</li>", options), "ABCD".index(letter))


def spans(markup):
    """Each printed value, as its name, its index or None, and its markup."""
    for name, index, inner in re.findall(r'<span data-of="(\w+)(?:\[(\d+)\])?">(.*?)</span>', markup):
        yield name, int(index) if index else None, inner


def read_value(arg, inner):
    if arg.type == "char":
        return "|".join(html.unescape(part) for part in re.findall(r'<code>"(.*?)"</code>', inner))
    return [WORDS[word] if word in WORDS else float(word) for word in re.findall(r"[^\s,{}]+", plain(inner))]


class Sitting:
    """What a student can read of one item."""

    def __init__(self, item, question):
        self.item, self.kind = item, question["kind"]
        self.function = paper.FUNCTIONS[question["function"]]
        self.args = {arg.name: arg for arg in self.function.args}
        given, *self.symptom = re.split(r'<p class="(?:got|expected)">', item.stem)
        self.inputs, self.names, elements = {}, defaultdict(dict), defaultdict(dict)
        for name, index, inner in spans(given):
            if index is not None and not (name in self.args and self.args[name].length):
                self.names[name][index] = plain(inner)
            elif index is None:
                self.inputs[name] = read_value(self.args[name], inner)
            else:
                elements[name][index] = read_value(self.args[name], inner)[0]
        self.inputs |= {name: [found[i] for i in range(len(found))] for name, found in elements.items()}
        self.add_constants(question["args"])
        self.supplied = {(function, float(plain(x))): float(plain(y)) for function, x, y in re.findall(
            r'data-supplies="(\w+)">(?:e<sup>|ln |log<sub>\d+</sub> )(.*?) = (.*?)</span>', given)}
        code = re.search(r"<pre>(.*?)\n</pre>", given, re.S)
        self.listing = code and html.unescape(code[1])
        if self.kind == "fault":
            self.listing = re.sub(r"(?m)^\xa0?\d+  ", "", self.listing)

    def add_constants(self, recipes):
        """An input that is not printed must be a length, or the same in every version."""
        for name, recipe in recipes.items():
            if not isinstance(recipe, dict):
                self.inputs.setdefault(name, recipe if isinstance(recipe, (str, list)) else [recipe])
        for arg in self.function.args:
            if arg.length and arg.name in self.inputs and re.fullmatch(r"[\w*]+", arg.length):
                *known, last = arg.length.split("*")
                rows = math.prod(self.inputs[name][0] for name in known)
                self.inputs.setdefault(last, [len(self.inputs[arg.name]) // rows])
        for name, recipe in recipes.items():
            if name not in self.inputs:
                self.inputs[name] = [recipe["fill"]] * int(self.inputs[self.args[name].length][0])

    def changed(self, option):
        number, line = re.fullmatch(r"Line (\d+) should be (.*)", plain(option)).groups()
        lines = self.listing.split("\n")
        lines[int(number) - 1] = "    " + line
        return "\n".join(lines)

    def listings(self):
        changes = map(self.changed, self.item.options) if self.kind == "fault" else []
        return [self.listing, *changes] if self.listing else []

    def distance(self, markup, outputs):
        """How far a printed result is from the outputs; infinite if more than a double differs."""
        gaps = []
        for name, index, inner in spans(markup):
            arg = self.args[name]
            actual = outputs[name] if index is None else outputs[name][index:index + 1]
            labels = self.names.get(arg.notes.get("index" if arg.type == "bool" else "value"))
            if labels:
                ids = [i for i, kept in enumerate(actual) if kept] if arg.type == "bool" else actual
                printed = [plain(word) for word in re.findall(r"<code>(.*?)</code>", inner)]
                gaps.append(0 if printed == [labels.get(i) for i in ids] else math.inf)
            elif arg.type == "double" and len(actual) == len(read_value(arg, inner)):
                gaps += [abs(a - b) if math.isfinite(a) else math.inf for a, b in zip(actual, read_value(arg, inner))]
            else:
                gaps.append(0 if actual == read_value(arg, inner) else math.inf)
        return max(gaps)

    def problems(self, lesson):
        def run(rules, listing):
            return lesson.call(self.function, self.inputs, rules, self.supplied, listing)

        item = self.item
        if len(set(item.options)) != 4:
            yield "it does not have four different options"
        for rules in paper.COMPUTER, paper.EXACT, paper.FLIPPED:
            if self.kind == "fault":
                got, expected = self.symptom
                if max(self.distance(got, run(rules, self.listing)), self.distance(expected, run(rules, None))) > PRINTED:
                    yield f"worked {rules.name}, the example is not as printed"
                gaps = [self.distance(expected, run(rules, self.changed(option))) for option in item.options]
            else:
                outputs = run(rules, self.listing)
                gaps = [self.distance(option, outputs) for option in item.options]
            right = [i for i, gap in enumerate(gaps) if gap <= PRINTED]
            if right != [item.right]:
                yield f"worked {rules.name}, options {right} are right, and the key has {item.right}"
        for rules in (paper.THREE, paper.TWO) if self.kind != "fault" else ():
            lesson.missing.clear()
            outputs = run(rules, self.listing)
            gaps = [self.distance(option, outputs) for option in item.options]
            if lesson.missing:
                yield f"it does not supply {sorted(lesson.missing)}"
            elif any(gap <= gaps[item.right] for i, gap in enumerate(gaps) if i != item.right):
                yield f"worked {rules.name}, it gives {outputs}, which is not nearest to the key's option"


def spoilt(item):
    """Copies of an item with a flaw, each of which the audit has to find."""
    other = (item.right + 1) % 4
    wrong_key, twin = copy.deepcopy(item), copy.deepcopy(item)
    wrong_key.right = other
    twin.options[other] = item.options[item.right] + "<i></i>"
    return wrong_key, twin


def guess(name, sittings):
    kind = sittings[0].kind
    return guessers.Bank(name, kind, [(list(map(plain, s.item.options)), plain(s.item.stem),
                                       s.listing if kind == "fault" else None, s.item.right) for s in sittings])


def giveaway(sittings):
    """A question's versions with the right option always the longest, which the guessers have to find."""
    padded = [copy.copy(sitting) for sitting in (sittings * 100)[:100]]
    for sitting in padded:
        sitting.item = copy.deepcopy(sitting.item)
        sitting.item.options[sitting.item.right] += " " * 200
    return padded


def audit(lesson_id, program, settings):
    questions = {f"{lesson_id}/{question['id']}": question for question in
                 json.loads(Path("solutions", lesson_id, "quiz.json").read_text())["questions"]}
    with tempfile.TemporaryDirectory() as folder:
        if subprocess.run([program, "write", f"--out={folder}", f"--lesson={lesson_id}", *settings],
                          stdout=subprocess.DEVNULL).returncode:
            return [f"{lesson_id}, as a whole: its quiz could not be written"], []
        items = list(read_items(folder))
        sittings = [Sitting(item, questions[item.name]) for item in items]
        listings = defaultdict(set)
        for sitting in sittings:
            listings[sitting.function.name].update(sitting.listings())
        lesson = paper.Lesson(lesson_id, folder, {name: sorted(texts) for name, texts in listings.items()})
        problems = [f"{s.item.name}, version {s.item.version}: {problem}"
                    for s in sittings for problem in s.problems(lesson)]
        for flawed in (flawed for item in items[:len(questions)] for flawed in spoilt(item)):
            if not any(Sitting(flawed, questions[flawed.name]).problems(lesson)):
                problems.append(f"{flawed.name}: the audit missed a planted flaw")
    banks = {name: [sitting for sitting in sittings if sitting.item.name == name] for name in questions}
    problems += [f"{name}: the guessers missed a planted giveaway" for name, bank in banks.items()
                 if not any(guessers.problems([guess(name, giveaway(bank))]))]
    return problems, [(guess(name, bank), len({s.item.stem for s in bank})) for name, bank in banks.items()]


def print_guesses(banks, different):
    for bank in banks:
        rule, rate = bank.best()
        print(f"{bank.name:30} {bank.kind:6} {different[bank.name]:5} different   best blind rule {rate:4.0%} ({rule})")
    for kind, group in {**guessers.by_kind(banks), "all": banks}.items():
        rates = guessers.mean_rates(group)
        best = max(rates, key=rates.get)
        coached = f"; {guessers.COACHED} {rates[guessers.COACHED]:.1%}" if guessers.COACHED in rates else ""
        print(f"{kind:6} {len(rates)} rules get {min(rates.values()):.1%} to {rates[best]:.1%} ({best}){coached}")


def enter_scratch_course(folder):
    """A course of links, so that the checkout gains no private seed."""
    for path in Path().iterdir():
        if path.name not in ("solutions", ".git"):
            Path(folder, path.name).symlink_to(path.resolve())
    shutil.copytree("solutions", Path(folder, "solutions"), ignore=shutil.ignore_patterns("released.json"))
    Path(folder, "solutions", "seed").write_text("the audit\n")
    os.chdir(folder)


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("program", type=os.path.abspath)
    parser.add_argument("--versions", default="1000")
    parser.add_argument("--seed", default="")
    parser.add_argument("--lesson", default="")
    options = parser.parse_args()
    words = options.lesson.replace(",", " ").split() or [""]
    lessons = sorted(path.parent.name for path in Path("solutions").glob("*/quiz.json")
                     if any(word in path.parent.name for word in words))
    if not lessons:
        sys.exit(f"No lesson with questions has {options.lesson} in its name.")
    settings = [f"--versions={options.versions}", f"--seed={options.seed}"]
    problems, banks, different = [], [], {}
    with tempfile.TemporaryDirectory() as folder:
        enter_scratch_course(folder)
        with ProcessPoolExecutor() as pool:
            for job in [pool.submit(audit, lesson, options.program, settings) for lesson in lessons]:
                found, sat = job.result()
                banks += [bank for bank, _ in sat]
                different |= {bank.name: count for bank, count in sat}
                problems += found
        if not banks:
            sys.exit("No quiz could be written.")
        written = sorted({bank.name.split("/")[0] for bank in banks})
        subprocess.run([options.program, "write", "--out=out", "--versions=3", f"--lesson={' '.join(written)}"],
                       check=True, stdout=subprocess.DEVNULL)
        problems += importers.problems("out", list(read_items("out")))
    guessers.coach_all(banks)
    print_guesses(banks, different)
    problems += guessers.problems(banks)
    total, rates = sum(bank.count for bank in banks), guessers.mean_rates(banks)
    problems += [f"{letter} is right too often or too seldom" for letter in "ABCD"
                 if abs(rates[f"letter {letter}"] - 1 / 4) > 5 * math.sqrt(3 / 16 / total)]
    for name, count in Counter(problem.split(",")[0] for problem in problems).items():
        print("FAIL ", next(problem for problem in problems if problem.split(",")[0] == name), f"({count} in all)")
    print(f"{total} questions sat, {len(problems)} problems")
    sys.exit(bool(problems))


if __name__ == "__main__":
    main()
