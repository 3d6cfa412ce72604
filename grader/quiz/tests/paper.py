"""Runs a lesson's functions in the arithmetic of paper.hpp, without any of the grader's code."""
import ctypes
import json
import math
import re
import subprocess
from collections import namedtuple
from pathlib import Path

TYPES = {"double": ctypes.c_double, "size_t": ctypes.c_size_t, "uint64_t": ctypes.c_uint64,
         "int": ctypes.c_int, "bool": ctypes.c_bool, "char": ctypes.c_char}
Arg = namedtuple("Arg", "name type length reads writes notes")  # length is None for a scalar
Rules = namedtuple("Rules", "name scale flips supplied")

COMPUTER = Rules("as a computer", 0, False, False)
EXACT = Rules("exactly", 1e9, False, False)
FLIPPED = Rules("with ties settled the other way", 1e9, True, False)
THREE = Rules("to three decimals", 1e3, False, True)
TWO = Rules("to two decimals", 1e2, False, True)

HARNESS = """
#include "harness.h"
#include <stdio.h>
#include <stdlib.h>
void (*paper_ask)(const char *, const struct harness_arg *, size_t);
void harness_ask(const char *name, const struct harness_arg *args, size_t n) { paper_ask(name, args, n); }
void *harness_outputs(size_t count, size_t size) { return calloc(count + 1, size); }
void harness_fail(const char *format, ...) { puts(format); exit(1); }
"""
ASK = ctypes.CFUNCTYPE(None, ctypes.c_char_p, ctypes.POINTER(ctypes.c_size_t * 3), ctypes.c_size_t)
LOOK_UP = ctypes.CFUNCTYPE(ctypes.c_double, ctypes.c_char_p, ctypes.c_double)


class Function:
    def __init__(self, lesson, described):
        self.lesson, self.name = lesson, described["name"]
        self.returns, self.entry, parameters = re.fullmatch(r"(\w+) (\w+)\((.*)\)", described["call"]).groups()
        self.args = []
        for const, kind, name, array, length in re.findall(r"(const )?(\w+) (\w+)(\[(.*?)\])?", parameters):
            notes = described.get("args", {}).get(name, {})
            writes = bool(array) and not const
            self.args.append(Arg(name, kind, length if array else None,
                                 not writes or notes.get("inout", False), writes, notes))
        if self.returns != "void":
            notes = described.get("args", {}).get("return", {})
            self.args.append(Arg("return", self.returns, None, False, True, notes))

    def wrapper(self):
        """C for a function that takes a pointer to each argument, the result last."""
        passed = [f"a[{i}]" if arg.length is not None else f"*({arg.type} *)a[{i}]"
                  for i, arg in enumerate(self.args) if arg.name != "return"]
        store = "" if self.returns == "void" else f"*({self.returns} *)a[{len(passed)}] = "
        return f"void paper_{self.name}(void **a) {{ {store}{self.entry}({', '.join(passed)}); }}\n"


FUNCTIONS = {described["name"]: Function(path.parent.name, described)
             for path in Path("lessons").glob("*/lesson.json")
             for described in json.loads(path.read_text())["functions"]}


def with_listings(source, name, listings):
    """The source, with a function that runs its own body or that of listing number 1, 2..."""
    start = re.search(rf"^\w[^\n(]*\b{name}\([^{{;]*\n(?={{)", source, re.M).end()
    end = source.index("\n}", start) + 2
    bodies = "".join(f"if (paper_listing == {i + 1}) {text[text.index(chr(10) + '{'):]} else "
                     for i, text in enumerate(listings))
    return source[:start] + "{" + bodies + source[start:end] + "}" + source[end:]


class Lesson:
    """A compiled solution. listings maps a function's name to other texts of it."""

    def __init__(self, lesson, folder, listings):
        file = json.loads(Path("lessons", lesson, "lesson.json").read_text())["file"]
        source = Path("solutions", lesson, file).read_text()
        for name, texts in listings.items():
            source = with_listings(source, name, texts)
        harness = Path("lessons", lesson, "harness.c")
        glue = f'#include "{"harness.c" if harness.exists() else file[:-1] + "h"}"\n' + HARNESS
        glue += "".join(f.wrapper() for f in FUNCTIONS.values() if f.lesson == lesson)
        stem = Path(folder, lesson)
        Path(f"{stem}.cc").write_text(f'#include "paper.hpp"\nextern "C" {{\n{source}\n}}\n')
        Path(f"{stem}.c").write_text(glue)
        subprocess.run(["c++", "-shared", "-fPIC", "-w", "-Ilessons", f"-Ilessons/{lesson}",
                        "-Igrader/include", f"-I{Path(__file__).parent}", f"{stem}.cc",
                        "-x", "c", f"{stem}.c", "-o", f"{stem}.so"], check=True)
        self.library = ctypes.CDLL(f"{stem}.so")
        self.folder, self.listings, self.helpers = folder, listings, {}
        self.rules, self.supplied, self.missing = EXACT, {}, set()
        self.callbacks = ASK(self.ask), LOOK_UP(self.look_up)
        self.set(ctypes.c_void_p, "paper_ask", ctypes.cast(self.callbacks[0], ctypes.c_void_p).value)

    def set(self, kind, name, value):
        kind.in_dll(self.library, name).value = value

    def look_up(self, function, x):
        key = function.decode(), round(x, 6)
        known = {("exp", 0): 1, ("log", 1): 0, ("log2", 1): 0, ("log10", 1): 0, **self.supplied}
        if key not in known:
            self.missing.add(key)
        return known.get(key, math.nan)

    def enter(self, name, pointers, rules, look_up, listing=0):
        self.set(ctypes.c_double, "paper_scale", rules.scale)
        self.set(ctypes.c_int, "paper_flips", rules.flips)
        self.set(ctypes.c_int, "paper_listing", listing)
        self.set(ctypes.c_void_p, "paper_supplied",
                 ctypes.cast(look_up, ctypes.c_void_p).value if rules.supplied else None)
        getattr(self.library, "paper_" + name)((ctypes.c_void_p * len(pointers))(*pointers))

    def ask(self, name, args, count):
        function = FUNCTIONS[name.decode()]
        if function.lesson not in self.helpers:
            self.helpers[function.lesson] = Lesson(function.lesson, self.folder, {})
        pointers = [args[i][1] or args[i][0] for i in range(count)]
        self.helpers[function.lesson].enter(function.name, pointers, self.rules, self.callbacks[1])

    def call(self, function, inputs, rules, supplied, listing=None):
        """The outputs by name, as lists or strings. self.missing gains what was not supplied."""
        scalars = {name: int(value[0]) for name, value in inputs.items()
                   if not isinstance(value, str) and len(value) == 1}
        buffers = {}
        for arg in function.args:
            count = eval(arg.length, {}, scalars) if arg.length else 1
            if arg.type == "char":
                buffers[arg.name] = ctypes.create_string_buffer(inputs[arg.name].encode() if arg.reads else count)
                continue
            given = inputs[arg.name] if arg.reads else [0] * count
            assert len(given) == count, f"{arg.name} is printed with {len(given)} of {count} numbers"
            buffers[arg.name] = (TYPES[arg.type] * count)(*(given if arg.type == "double" else map(int, given)))
        self.rules, self.supplied = rules, supplied
        self.enter(function.name, [ctypes.addressof(buffer) for buffer in buffers.values()], rules,
                   self.callbacks[1], self.listings[function.name].index(listing) + 1 if listing else 0)
        outputs = {}
        for arg in (arg for arg in function.args if arg.writes):
            filled = buffers[arg.notes["filled"]][0] if "filled" in arg.notes else None
            buffer = buffers[arg.name]
            outputs[arg.name] = buffer.value.decode() if arg.type == "char" else list(buffer)[:filled]
        return outputs
