"""The steps of a run, on both Pythons."""

import textwrap

import pytest

from playground.kernel.protocol import MAX_DEPTH, MAX_ITEMS, MAX_STEPS


class Trace:
    def __init__(self, python, code, stdin=(), trace=None, **more):
        self.outcome = python.run(
            {"code": textwrap.dedent(code).strip(), "trace": trace or {}, **more}, 120, list(stdin)
        )
        self.batches = [event for event in self.outcome.events if event["type"] == "steps"]
        self.sources, self.calls, self.steps, self.printed = (
            [item for batch in self.batches for item in batch[key]] for key in ("sources", "calls", "steps", "printed")
        )
        self.limit, self.pause = (next((b[key] for b in self.batches if key in b), None) for key in ("limit", "pause"))

    @property
    def path(self):
        """Each step as its first line, with its kind unless that is `line`."""
        names = [(step["kind"].removesuffix("line"), step["lines"][0] if step["lines"] else "") for step in self.steps]
        return " ".join(f"{kind}{line}" for kind, line in names)

    def things(self, position=-1):
        return {thing["id"]: thing for step in self.steps[: position % len(self.steps) + 1] for thing in step["things"]}

    def variables(self, position=-1, scope="globals"):
        things = self.things(position)
        found = things[self.calls[self.steps[position]["call"]][scope]]
        return {name: things.get(value, value) for name, value in zip(found["keys"], found["items"], strict=True)}


@pytest.mark.parametrize(
    ("code", "path"),
    [
        ("def f(x):\n    return x\nprint(f(1), 2)", "1 3 call1 2 return2 print3 end"),
        ("a = [n for n in\n     range(3)]\nb = sum(n for n in a)", "1 3 end"),
        ("def f(n): return n\n[f(n) for n in (1, 2)]", "1 2 call1 1 return1 call1 1 return1 end"),
        ("for n in (1, 2): pass", "1 1 1 end"),
        ("n = 0\nwhile n < 2:\n    n += 1", "1 2 3 2 3 2 end"),
        ("def g():\n    yield 1\nfor n in g():\n    pass", "1 3 call1 2 yield2 4 3 return2 end"),
        ("def f():\n    1 / 0\ntry:\n    f()\nexcept Exception:\n    pass", "1 3 4 call1 2 raise2 raise4 5 6 end"),
        ("class A:\n    def f(self) -> int:\n        pass\nA().f()", "1 4 call2 3 return3 end"),
        ("import json\njson.loads('1', parse_int=lambda text: 2)", "1 2 call2 return2 end"),
        ("import asyncio\nasync def f():\n    await asyncio.sleep(0)\nawait f()", "1 2 4 call2 3 await3 return3 end"),
        ("match 2:\n    case 1:\n        pass\n    case _:\n        pass", "1 2 4 5 end"),
    ],
)
def test_both_pythons_give_the_same_steps(python, code, path):
    trace = Trace(python, code)
    assert (trace.path, trace.limit) == (path, None)


def test_it_enters_the_example_but_not_its_loading(python):
    files = {
        "example/agent.py": "def f():\n    return LIMIT\nLIMIT = 2\nOTHER = f()",
        "example/tools.py": "def g():\n    pass\ng()",
    }
    trace = Trace(python, "import tools\nf()\ntools.g()", files=files)
    assert trace.path == "1 2 call1 2 return2 3 call1 2 return2 end"
    assert [source["name"] for source in trace.sources] == ["<cell>", "agent.py", "tools.py"]
    assert trace.variables() == {"LIMIT": "2"}


def test_an_edit_and_a_whole_program_are_entered(python):
    files = {"example/agent.py": "def f():\n    pass"}
    edited = Trace(python, "f()", files=files, edits={"f": "def f():\n    return 1"})
    assert (edited.path, edited.sources[0]["name"]) == ("1 1 call1 2 return2 end", "<f>")
    whole = Trace(python, "", ["Ada"], program="main.py", wholeProgram=True, edits={"main.py": "name = input('? ')"})
    assert (whole.path, whole.variables()) == ("1 print1 end", {"name": "'Ada'"})
    assert [(piece["step"], piece["text"]) for piece in whole.printed] == [(1, "? "), (1, "Ada\n")]


def test_a_checks_calls_are_entered_but_not_the_check_or_the_original(python):
    more = {
        "files": {"example/agent.py": "def f():\n    return 0"},
        "edits": {"f": "def f():\n    print('hi')"},
        "checks": [{"label": "", "code": "assert original.f() == 0\nassert f()"}],
    }
    trace = Trace(python, "x = 1", **more)
    assert (trace.path, trace.outcome.passed) == ("1 1 call1 2 print2 return2 end", False)
    assert [batch["checks"] for batch in trace.batches if "checks" in batch] == [2]


def test_a_notebook_steps_its_own_cell_and_the_functions_above(python):
    above = [{"id": "a", "code": "def f():\n    return 7", "values": {}, "stdin": [], "mayRaise": ""}]
    trace = Trace(python, "f()", notebook={"id": "b", "above": above})
    assert (trace.path, trace.outcome.output) == ("1 call1 2 return2 print1 end", "7\n")
    assert [source["name"] for source in trace.sources] == ["<cell>", "<cell a>"]


def test_two_names_for_one_list_have_one_id_and_a_change_reaches_an_outer_call(python):
    trace = Trace(python, "a = [1]\nb = a\nc = [1]\ndef grow(given):\n    given.append(2)\n    pass\ngrow(a)")
    before, after = (trace.variables(trace.path.split().index(line)) for line in "56")
    assert before["a"]["id"] == before["b"]["id"] != before["c"]["id"]
    assert (before["b"]["items"], after["b"]["items"], after["c"]["items"]) == (["1"], ["1", "2"], ["1"])


@pytest.mark.parametrize(
    ("start", "change", "keys", "items"),
    [
        ("{'a': 1}", "x['b'] = x.pop('a')", ["'b'"], ["1"]),
        ("[1]", "x[0] = 1.0", [], ["1.0"]),
        ("type('A', (), {})()", "x.n = 1", ["n"], ["1"]),
        ("type('A', (), {'__slots__': ['n', 'm']})()", "x.n = 1", ["n"], ["1"]),
        ("type('A', (list,), {'__iter__': None, '__len__': None})()", "x.append(1)", [], ["1"]),
        ("collections.OrderedDict(a=1, b=2)", "x.move_to_end('a')", ["'b'", "'a'"], ["2", "1"]),
        ("collections.Counter()", "x['a'] += 1", ["'a'"], ["1"]),
        ("collections.deque([1, 2])", "x.rotate()", [], ["2", "1"]),
    ],
)
def test_a_change_in_place_shows_at_the_next_step(python, start, change, keys, items):
    shown = Trace(python, f"import collections\nx = {start}\n{change}\npass").variables(-2)["x"]
    assert (shown["keys"], shown["items"]) == (keys, items)


UNDISTURBED = [
    "it = iter([1, 2, 3])\ng = (n for n in it)\nm = map(print, 'ab')\nprint(next(it), list(g))\nlist(m)",
    """
    class Hostile:
        def __repr__(self):
            print("repr")
            while True: pass
        __str__ = __len__ = __iter__ = __hash__ = __bool__ = __repr__
        def __getattribute__(self, name):
            print("asked for", name)
            raise SystemExit
        __dict__ = __class__ = property(__repr__)
    def same(x): return x
    kept = [same(Hostile()), {"a": Hostile()}, ValueError(Hostile())]
    print("done")
    """,
    """
    class Meta(type):
        def __eq__(cls, other): print("eq")
        def __getattribute__(cls, name): print("asked for", name)
    class A(metaclass=Meta):
        n = 1
    a = [A(), A]
    print("done")
    """,
    """
    import weakref
    class A:
        def __del__(self): print("gone")
    def f():
        local = [A()]
    f(); print(1)
    a = A()
    watcher = weakref.ref(a)
    del a
    print(2, watcher())
    a = [A()]
    a.clear(); print(3)
    """,
    "def save():\n    file = open('a', 'w')\n    file.write('x')\nsave(); print(open('a').read())",
    "def down(n):\n  try: return down(n + 1)\n  except RecursionError: return n\nprint(down(0) > 900)",
    "import sys\nsys.setrecursionlimit(90)\ndef down(): down()\ndown()",
    "import builtins, json\nbuiltins.len = builtins.list = builtins.id = json.dumps = None\nx = [1]\nprint(x)",
    "import random\nrandom.seed(1)\nx = [random.random() for _ in range(2)]\nprint(x, random.random())",
    "import collections\nd = collections.defaultdict(list)\nd[1].append(d)\nprint(d)",
    "import sys\nprint('a', file=sys.stderr)\nsys.exit()",
    "x = (",
]


@pytest.mark.parametrize("code", UNDISTURBED)
def test_stepping_changes_nothing(python, code):
    trace, plain = Trace(python, code), python.run({"code": textwrap.dedent(code).strip()})
    ending = [outcome.failure and outcome.failure["type"] for outcome in (trace.outcome, plain)]
    assert (trace.outcome.output, ending[0]) == (plain.output, ending[1])
    assert "".join(piece["text"] for piece in trace.printed) == plain.output
    assert trace.limit == ("depth" if "down" in code else None)


def test_past_the_last_step_only_printing_and_the_end_are_recorded(python):
    trace = Trace(python, f"def say(n):\n    print(n, 'a')\nfor n in range({MAX_STEPS}):\n    pass\nsay(1)\nsay(2)")
    assert (trace.limit, len(trace.steps), trace.path.split()[-3:]) == (
        "steps",
        MAX_STEPS + 3,
        ["print2", "print2", "end"],
    )
    assert (trace.variables(-2, "locals"), trace.variables()) == ({"n": "2"}, {"n": str(MAX_STEPS - 1)})


def test_when_the_example_takes_all_the_steps_the_blocks_own_code_is_still_followed(python):
    program = "def slow(then):\n    for n in range(6000):\n        pass\n    print(then())\n    print('b')"
    trace = Trace(python, "def own():\n    return 1\nslow(own)\nslow(own)", files={"example/agent.py": program})
    later = "call1 2 return2 print4 print5"
    assert (trace.limit, trace.path.split()[MAX_STEPS:]) == ("steps", f"{later} 4 {later} end".split())


def test_output_past_the_last_printing_step_belongs_to_the_end(python):
    trace = Trace(python, "for n in range(4900):\n    print(n)")
    last = len(trace.steps) - 2
    assert [piece["text"] for piece in trace.printed if piece["step"] == last] == [trace.variables(last)["n"], "\n"]


def test_a_list_keeps_its_items_while_it_is_sorted(python):
    trace = Trace(python, "items = [1, 2]\nitems.sort(key=lambda n: -n)")
    assert (trace.variables(-2)["items"]["items"], trace.variables()["items"]["items"]) == (["1", "2"], ["2", "1"])


def test_slots_keep_their_order_and_a_generator_its_variables(python):
    trace = Trace(python, "class P:\n    __slots__ = 'y', 'x'\np = P()\np.x = p.y = 1\ndef g():\n    yield\nlist(g())")
    assert trace.variables()["p"]["keys"] == ["y", "x"]
    assert trace.calls[1]["locals"] == trace.calls[2]["locals"]


def test_an_exhausted_iterator_raises_its_own_error(python):
    for more in ({}, {"trace": {}}, {"notebook": {"id": "a", "above": []}}):
        failure = python.run({"code": "next(iter([]))", **more}).failure
        assert (failure["type"], failure["lines"]["<cell>"]) == ("StopIteration", 1)


def test_deep_recursion_stops_being_recorded_and_still_gives_its_result(python):
    trace = Trace(python, "def total(n):\n    return n and n + total(n - 1)\nprint(total(600))")
    assert (trace.limit, trace.outcome.output, trace.steps[-2]["kind"]) == ("depth", "180300\n", "print")
    assert trace.path.count("call") == MAX_DEPTH - 1


def test_a_huge_value_is_cut_short(python):
    code = "a = list(range(10**6))\ns = 'x' * 10**7\nn = 7**50000\ngrid = [[[r] * 40] * 40 for r in range(40)]\npass"
    trace = Trace(python, code)
    shown = trace.variables(-2)
    assert (len(shown["a"]["items"]), shown["a"]["size"], shown["n"]) == (MAX_ITEMS, 10**6, "<int of 140368 bits>")
    assert (len(shown["s"]) < 300, len(str(trace.batches)) < 100_000, trace.limit) == (True, True, None)
    assert any(thing["size"] == -1 for thing in trace.things().values())


def test_values_that_keep_changing_meet_a_limit_of_size(python):
    trace = Trace(python, "for n in range(5000):\n    rows = [str(n) * 200] * 40\nprint('end')")
    assert (trace.limit, trace.outcome.output, len(trace.steps) < MAX_STEPS) == ("size", "end\n", True)


def test_a_program_with_a_tracer_of_its_own_is_said_to_be_lost(python):
    trace = Trace(python, "import sys\nsys.settrace(None)\nprint('a')")
    assert (trace.limit, trace.path) == ("lost", "1 2 print3 end")


def test_the_pause_is_found_by_its_text_after_an_edit(python):
    pause = {"file": "<cell>", "line": 2, "text": "total = n", "visit": 2}
    trace = Trace(python, "# new\n# lines\nfor n in (4, 5, 6):\n    total = n", trace={"pause": pause})
    assert trace.variables(trace.pause) == {"n": "5", "total": "4"}
    assert Trace(python, "for n in (4, 5):\n    pass", trace={"pause": pause}).pause is None


def test_a_probe_reads_a_value_and_ends_the_run(python):
    probe = {"pause": {"file": "<cell>", "line": 3, "text": "n += 1", "visit": 3}, "probe": "{n, -n}"}
    trace = Trace(python, "n = 0\nwhile True:\n    n += 1", trace=probe)
    assert (trace.outcome.probed["value"], trace.steps) == ("{-2, 2}", [])


def test_a_run_without_steps_neither_imports_the_tracer_nor_has_one_left_on(python):
    Trace(python, "x = 1")
    code = "import sys\nprint(sys.gettrace(), 'playground.kernel.tracer' in sys.modules)"
    assert python.run({"code": code}).output == "None False\n"
