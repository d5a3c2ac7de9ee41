"""Random scripts over values on which Python and Scratch disagree."""

from random import Random

NUMBERS = ["0", "1", "2", "3", "-1", "-7", "0.5", "2.5", "100", "65", "94906267", "0.125"]
AWKWARD = ["-0", ".5", "1.0", "007", "1e308", "1e-320", "1e21", "9007199254740993", "Infinity", "-Infinity", "0x10"]
WORDS = ["", " ", "cat", "Cat", "true", "false", "NaN", "last", "random", "猫", "😀", "1_000"]
TWINS = [["cat", "Cat"], ["true", "1"], ["1", "1.0", "01"], ["", "0", "-0"], ["NaN", "Infinity", "infinity", "0"]]
FUNCTIONS = ["abs", "floor", "ceiling", "round", "sqrt", "sin", "tan", "asin", "ln", "exp"]
VARIABLES = "abcd"


class Scripts:
    def __init__(self, seed):
        self.random = Random(seed)
        self.pick = self.random.choice
        self.pool = self.pick([NUMBERS, NUMBERS, NUMBERS * 2 + AWKWARD, NUMBERS * 3 + AWKWARD + WORDS, [*NUMBERS, ""]])
        if self.random.random() < 0.5:
            # Values meet their twins more often in a small pool.
            self.pool = self.random.sample(self.pool, 3) + self.pick(TWINS)
        self.with_text = self.random.random() < 0.4
        self.parameters = []

    def value(self, depth=2):
        if depth == 0 or self.random.random() < 0.25:
            names = [f"({name})" for name in (*VARIABLES, *self.parameters * 2)]
            return self.pick(names) if self.random.random() < 0.6 else f"[{self.pick(self.pool)}]"
        a, b = self.value(depth - 1), self.value(depth - 1)
        forms = [f"({a} {sign} {b})" for sign in ("+", "-", "*", "*", "/", "mod")]
        forms += [f"((0) - {a})", f"((1) / {a})", f"({self.pick(FUNCTIONS)}({a}))", f"(item {a} of [L v])"]
        forms += ["(length of [L v])", f"(pick random {a} to {b})", self.condition(depth - 1)]
        if self.with_text:
            forms += [f"(join {a} [x])", f"(join (letter (1) of {a}) (letter {b} of [12😀]))", f"(length of {a})"]
            forms += [f"(item # of {a} in [L v])", "([a v] of (Cat v))", "(letter (2) of (L))"]
        return self.pick(forms)

    def condition(self, depth=1):
        if depth == 0 or self.random.random() < 0.6:
            a, b = self.value(depth), self.value(depth)
            return self.pick([f"<{a} < {b}>", f"<{a} > {b}>", f"<{a} = {b}>", f"<[L v] contains {a}?>"])
        a, b = self.condition(depth - 1), self.condition(depth - 1)
        return self.pick([f"<{a} and {b}>", f"<{a} or {b}>", f"<not {a}>"])

    def stack(self, depth, callable_blocks):
        return "\n".join(self.statement(depth, callable_blocks) for _ in range(self.random.randint(1, 3)))

    def statement(self, depth, blocks):
        name, chance = self.pick(VARIABLES), self.random.random()
        if depth and chance < 0.35:
            head = self.pick([f"if {self.condition()} then"] * 2 + ["repeat (2)", "repeat ((a) mod (3))"])
            otherwise = f"else\n{self.stack(depth - 1, blocks)}\n" * (head[0] == "i" and chance < 0.15)
            return f"{head}\n{self.stack(depth - 1, blocks)}\n{otherwise}end"
        if blocks and chance < 0.5:
            return f"{self.pick(blocks)} {self.value(1)} {self.value(1)}"
        value = self.value()
        return self.pick(
            [f"set [{name} v] to {value}"] * 4
            + [f"change [{name} v] by {value}", f"change [{name} v] by (1)", f"say {value}", f"say {value}"]
            + [f"add {value} to [L v]", f"replace item {self.value(0)} of [L v] with {value}"]
            + [f"say {value} for (0) seconds", "change x by (1)", "play sound (none v) until done"]
            + [
                f"if <({name}) > (3)> then\nset [{name} v] to (3)\nend",
                f"if {self.condition(0)} then\nstop this script\nend",
            ]
        )

    def probes(self):
        """Statements that show their values, and some that bring in new ones."""
        sets = [f"set [{self.pick(VARIABLES)} v] to [{self.pick(self.pool)}]" for _ in range(2)]
        return sets + [f"say {self.pick([self.value, self.condition])(self.pick([0, 1, 2]))}" for _ in range(8)]

    def text(self):
        lines = [
            f"variable [{name} v] = {self.pick(['0', '2', '[3]', f'[{self.pick(self.pool)}]'])}" for name in VARIABLES
        ]
        lines += ["list [L v]", *(f"[{self.pick(self.pool)}]" for _ in range(3)), "end"]
        self.parameters, blocks = ["p", "q"], []
        for block in ("first", "second"):
            lines += [f"define {block} (p) (q){self.pick(['', ' :: without screen refresh'])}", *self.probes()]
            lines.append(self.stack(2, blocks))
            blocks = [*blocks, block]
        self.parameters = []
        for _ in range(2):
            lines += ["when flag clicked", "repeat (4)", self.stack(2, blocks), *self.probes(), "end"]
        return "\n".join(lines)


class Idiomatic(Scripts):
    """Scripts full of what is nearly a `for`, a function, a local or a position that exists."""

    def __init__(self, seed):
        super().__init__(seed)
        if self.random.random() < 0.5:
            self.pool = ["1", "2", "3", "7", "-1"] + ["0.5", "0"] * (seed % 2)
        self.deletes = seed % 3 == 0

    def position(self):
        return self.pick(
            ["(1)", "(2)", "(a)", "(a)", "[last]", "[random]", "(length of [L v])", "(pick random (1) to (len))"]
        )

    def value(self, depth=2):
        if self.random.random() < 0.3:
            return f"(item {self.position()} of [L v])".replace("(len)", "(length of [L v])")
        return self.pick([super().value(min(depth, 1))] * 3 + [f"(floor({super().value(0)} / (2)))"])

    def statement(self, depth, blocks):
        chance, position = self.random.random(), self.position().replace("(len)", "(length of [L v])")
        if depth and chance < 0.3:
            inside, count = self.stack(depth - 1, blocks), self.pick(["(length of [L v])"] * 3 + ["(2)"])
            # Loops that lengthen the list which they go through must not run away.
            if any(words in inside for words in ("to [L", "insert", "first", "second", "one(", "two(")):
                inside = f"if <(length of [L v]) < (6)> then\n{inside}\nend"
            return self.pick(
                [
                    f"a = 1\nrepeat {count}\nsay (item (a) of [L v])\n{inside}\na += 1\nend",
                    f"n = 1\nrepeat until <n > length of [L v]>\n{inside}\nsay (item (n) of [L v])\nn += 2\nend",
                    f"a = 0\nrepeat {count}\na += 1\n{inside}\nsay (item (a) of [L v])\nend",
                    f"if <(length of [L v]) {self.pick('<>=')} ({self.pick('012')})> then\n{inside}\n"
                    f"else\n{self.stack(depth - 1, blocks)}\nend",
                ]
            )
        if blocks and chance < 0.45:
            return f"{self.pick(blocks)} {self.value(0)} {self.value(0)}\nsay (d)"
        if chance < 0.7:
            # One deletion anywhere would leave little to prove.
            return self.pick(
                [
                    f"delete {position} of [L v]" if self.deletes else "say (L)",
                    f"insert {self.value(0)} at {position} of [L v]",
                    f"replace item {position} of [L v] with {self.value(0)}",
                    f"delete all of [L v]\nadd {self.value(0)} to [L v]",
                    "delete all of [L v]\nrepeat (2)\nadd (2) to [L v]\nend",
                    f"delete all of [L v]\nadd (3) to [L v]\nb = {self.value(0)}\nadd (2) to [L v]\nsay (L)",
                    f"a = {self.pick('0123')}",
                    "a = pick random (1) to (length of [L v])",
                    f"say {self.value()}",
                    f"if {self.condition(0)} then\nd = {self.value(0)}\nstop this script\nend",
                ]
            )
        return super().statement(0, [])

    def probes(self):
        return [f"say {self.value()}"]

    def stack(self, depth, callable_blocks):
        ending = f"\nd = {self.value(1)}" if depth == 2 and self.parameters else ""
        return super().stack(depth, callable_blocks) + ending


class Reporting(Idiomatic):
    """Scripts whose formulas call blocks that change what the formulas read, wait, and call one another."""

    def __init__(self, seed):
        super().__init__(seed)
        self.reporters = []

    def value(self, depth=2):
        if self.reporters and self.random.random() < 0.2:
            return f"({self.pick(self.reporters)}({self.value(0)}))"
        return super().value(depth)

    def statement(self, depth, blocks):
        chance = self.random.random()
        if self.parameters == ["p"] and chance < 0.15:
            return f"if {self.condition(0)} then\nreturn {self.value(1)}\nend"
        if chance < 0.1 and self.parameters != ["p"]:
            loop = self.pick(["repeat until {}\nsay (a)\nend", "wait until {}"])
            return "rounds = 0\n" + loop.format(f"<{self.condition(0)} or <count() > 2>>")
        return super().statement(depth, blocks)

    def text(self):
        lines, names = ["define count", "rounds += 1", "return (rounds)"], ["one", "two"]
        self.parameters = ["p"]
        for name in names:
            lines += [f"define {name} (p){self.pick(['', ' :: without screen refresh'])}"]
            lines += [
                f"if <fuel < 9> then\nfuel += 1\nreturn ({self.value(0)} + {self.pick(names)}({self.value(0)}))\nend"
            ]
            lines += [self.statement(1, []), self.statement(0, []), f"if <a < 9> then\nreturn {self.value(1)}\nend"]
            lines += [f"return {self.value(0)}"] * self.random.randrange(2)
            self.reporters.append(name)
        return "\n".join([super().text(), *lines])


class Structured(Reporting):
    """Scripts with locals, constants, `for`, `break` and `continue`, around blocks that sleep and recursions."""

    def __init__(self, seed):
        super().__init__(seed)
        self.locals, self.loops = [], 0

    def value(self, depth=2):
        chance = self.random.random()
        if chance < 0.25:
            return f"({self.pick([*self.locals * 3, 'K', 'J', 'true'])})"
        if chance < 0.35 and depth:
            return f"({self.pick(['min', 'max'])}({self.value(depth - 1)}, {self.value(0)}))"
        return f'("{{{self.pick([*self.locals, "K"])}}}!")' if chance < 0.38 else super().value(depth)

    def position(self):
        if self.locals and self.random.random() < 0.6:
            return f"({self.pick(self.locals)}{self.pick(['', '', ' + 1', ' - 1'])})"
        return super().position()

    def loop(self, depth, blocks):
        name, outside = self.pick("ijk"), self.locals
        ends = [
            "1",
            "2",
            "0",
            "3",
            "len(L) mod 5",
            "2.5",
            f"{self.value(0)} mod 3",
            *["len(L)", "len(L) - 1"] * (not self.loops),
        ]
        step = self.pick([""] * 4 + [" step -1", " step 2", " step 0.5", " step J", " step (1 + (a = 1))"])
        counting = f"for {name} = {self.pick(ends)} to {self.pick(ends)}{step}"
        others = [
            f"for {name} in L",
            f"for {name} in {self.value(0)}",
            "repeat (2)",
            "repeat until <count() mod 3 = 0>",
        ]
        head = self.pick([counting] * 4 + others)
        self.locals, self.loops = outside + [name] * head.startswith("for"), self.loops + 1
        inside = "\n".join(self.statement(depth - 1, blocks) for _ in range(self.random.randint(1, 3)))
        self.locals, self.loops = outside, self.loops - 1
        return f"if <len(L) < 9> then\n{head}\n{inside}\nend\nend"

    def statement(self, depth, blocks):
        chance, nap = self.random.random(), self.pick(["", "", "say (ticks) for (0) seconds\n"])
        if depth and chance < 0.3:
            return self.loop(depth, blocks)
        if self.loops and chance < 0.45:
            return f"if {self.condition(0)} then\n{nap}{self.pick(['break', 'continue'])}\nend"
        if chance < 0.55:
            return f"local t = {self.value()}\nsay (t)\nt {self.pick('+-*/')}= {self.value(1)}\n{nap}say (t)"
        if chance < 0.6 and self.locals:
            return f"{self.pick(self.locals)} {self.pick('+*')}= {self.value(1)}"
        if chance < 0.66:
            return f"L[{self.position().replace('(len)', '(3)')}] {self.pick('+-*')}= {self.value(1)}"
        return nap + "add (ticks) to [times v]" if chance < 0.72 else super().statement(depth, blocks)

    def text(self):
        constants = f"constant K = [{self.pick(self.pool)}]\nconstant J = {self.pick(['1', '2', '-1'])}\n"
        return f"{constants}{super().text()}\nwhen flag clicked\nforever\nticks += 1\nend"
