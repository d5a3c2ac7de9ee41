"""Random programs in the forms that Scratch lacks, each written as .blk and as the Python that it should mean."""

from random import Random

FUNCTIONS = 3
PRELUDE = """
import math
xs = [3, 1, 4]
def steps(start, end, step):
    return [start + k * step for k in range(math.floor((end - start) / step + 1e-9) + 1)]
"""


class Writer:
    """Scripts share only custom blocks, so what each notes does not depend on when the others run."""

    def __init__(self, seed, waits=True):
        self.random, self.waits = Random(seed), waits
        self.blk, self.python = ["constant K = 2 + 1", "list xs = K, 1, 4"], [PRELUDE]

    def program(self, scripts=3):
        self.blk += [f"shared list out{number}" for number in range(scripts)]
        self.blk += ["define note (who) (value)"]
        for number in range(scripts):
            self.blk += [f"if <who = {number}> then", f"  add (value) to [out{number} v]", "end"]
        for self.index in range(FUNCTIONS):
            mark = self.random.choice(["", " :: without screen refresh"])
            self.line(0, f"define f{self.index} (who) (n){mark}", f"def f{self.index}(who, n):")
            self.line(1, "if <n < 1> then", "if n < 1:")
            self.line(2, *(f"return {value}" for value in self.value(["n"], 1, calls=False)))
            self.blk.append("  end")
            names = self.stack(1, ["n"], in_loop=False)
            self.line(1, *(f"return {value}" for value in self.value(names, 2)))
        for number in range(scripts):
            first = self.random.randrange(FUNCTIONS)
            self.blk += ["when flag clicked", f"note ({number}) (f{first}({number}, 2))"]
            self.python.append(f"out[{number}].append(f{first}({number}, 2))")
        return "\n".join(self.blk) + "\n"

    def expected(self, scripts=3):
        out = [[] for _ in range(scripts)]
        exec("\n".join(self.python), {"out": out})
        return out

    def line(self, depth, blk, python):
        self.blk.append("  " * depth + blk)
        self.python.append("  " * depth + python)

    def value(self, names, depth, calls=True):
        choice = self.random.randrange(8 if depth else 2)
        if choice < 2:
            name = self.random.choice([*names, *names, "1", "2", "K"])
            return name, "3" if name == "K" else name
        (a, x), (b, y) = self.value(names, depth - 1, calls), self.value(names, depth - 1, calls)
        if choice == 2:
            word = self.random.choice(["min", "max"])
            return f"{word}({a}, {b})", f"{word}({x}, {y})"
        if choice == 3:
            return f"xs[floor({a}) mod len(xs) + 1]", f"xs[math.floor({x}) % 3]"
        if choice == 4 and calls:
            called = f"f{self.random.randrange(FUNCTIONS)}(who, n - 1)"
            return called, called
        sign = self.random.choice("+-")
        return f"({a} {sign} {b})", f"({x} {sign} {y})"

    def condition(self, names):
        (a, x), (b, y), sign = self.value(names, 1), self.value(names, 1), self.random.choice(["<", ">", "!=", "<="])
        return f"{a} {sign} {b}", f"{x} {sign} {y}"

    def stack(self, depth, names, in_loop):
        names = list(names)
        for _ in range(self.random.randint(1, 4)):
            self.statement(depth, names, in_loop)
        return names

    def statement(self, depth, names, in_loop):
        choice, (blk, python) = self.random.randrange(10 if depth < 4 else 6), self.value(names, 2)
        if choice == 0 or (choice == 1 and len(names) == 1):
            name = self.random.choice("abc")
            self.line(depth, f"local {name} = {blk}", f"{name} = {python}")
            names.append(name)
        elif choice == 1:
            name = self.random.choice(names[1:])
            self.line(depth, f"{name} += {blk}", f"{name} += {python}")
        elif choice == 2 and self.waits:
            self.line(depth, "wait (0) seconds", "pass")
        elif choice in (3, 4) and (in_loop or depth > 1):
            jump = self.random.choice(["break", "continue"] * 3 * in_loop + ["return n"])
            self.line(
                depth,
                *(
                    form.format(test)
                    for form, test in zip(("if <{}> then", "if {}:"), self.condition(names), strict=True)
                ),
            )
            self.line(depth + 1, jump, jump)
            self.blk.append("  " * depth + "end")
        elif choice <= 5:
            self.line(depth, f"note (who) ({blk})", f"out[who].append({python})")
        elif choice == 6:
            blk, python = self.condition(names)
            self.line(depth, f"if <{blk}> then", f"if {python}:")
            self.stack(depth + 1, names, in_loop)
            self.line(depth, "else", "else:")
            self.stack(depth + 1, names, in_loop)
            self.blk.append("  " * depth + "end")
        else:
            self.loop(depth, names)

    def loop(self, depth, names):
        name, choice = f"i{depth}", self.random.randrange(5)
        inside = [*names, name]
        if choice == 0:
            self.line(depth, f"for {name} in xs", f"for {name} in xs:")
        elif choice == 1:
            self.line(depth, "repeat (2)", "for _ in range(2):")
            inside.pop()
        elif choice == 2:
            self.line(depth, f"local {name} = 0", f"{name} = 0")
            blk, python = self.condition(names)
            self.line(depth, f"repeat until <{name} > 1 or {blk}>", f"while not (({name} > 1) | ({python})):")
            self.line(depth + 1, f"{name} += 1", f"{name} += 1")
            inside.pop()
        else:
            (a, x), (b, y) = (self.value(names, self.random.randrange(2)) for _ in "ab")
            a, x = self.random.choice([(f"{a} mod 2", f"{x} % 2"), ("1", "1"), ("2", "2")])
            step = self.random.choice(["1", "1", "-1", "2", "0.5", "n"])
            by = f" step {step}" * (step != "1")
            self.line(depth, f"for {name} = {a} to {b} mod 3{by}", f"for {name} in steps({x}, {y} % 3, {step}):")
        self.stack(depth + 1, inside, in_loop=True)
        self.blk.append("  " * depth + "end")
