"""Generates small constexpr C++ functions. Each takes three integers and returns what its variables end up as."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from random import Random
from typing import NamedTuple

PRELUDE = """
using i8 = signed char; using u8 = unsigned char; using i16 = short; using u16 = unsigned short;
using i32 = int; using u32 = unsigned; using i64 = long long; using u64 = unsigned long long;
enum Plain : u8 { low = 1, high = 200 };
enum class Scoped : i16 { below = -3, above = 7 };
struct Results { i64 values[8]; };
struct Pair {
  i16 x; u32 y = 5;
  constexpr u32 sum() const { return x + y; }
  constexpr void add(i32 n) { y += n; }
};
template <class T> struct Stamp {
  T &target; u32 mark;
  constexpr Stamp(T &t, u32 m) : target(t), mark(m) {}
  constexpr ~Stamp() { target = (T)(target * 3u + mark); }
};
template <class T> constexpr T exchange(T &place, T value) { T old = place; place = value; return old; }
template <class T> constexpr T &larger(T &one, T &other) { return one < other ? other : one; }
template <class T> constexpr T read_after(const T &seen, T &changed) { changed = (T)(changed + 1u); return seen; }
constexpr Pair flipped(Pair pair) { pair.x = ~pair.x; return pair; }
"""
RESULT_COUNT = 8
_TYPES = ("bool", "i8", "u8", "i16", "u16", "i32", "i32", "u32", "u32", "i64", "u64")
_EDGES = (-1, -2, -128, 127, 128, 255, 256, 32767, 65535, 2**31 - 1, -(2**31), 2**32 - 1, 2**40, 2**63 - 1)
_COMPARISONS = ("<", "<=", ">", ">=", "==", "!=")


class Place(NamedTuple):
    text: str
    type: str


class Generated(NamedTuple):
    name: str
    parameter_types: list[str]
    samples: list[list[int]]
    code: str


def generate(seed: int) -> Generated:
    """Operands have side effects too. Where C++ leaves their order open, Clang goes from left to right."""
    return _Writer(Random(seed)).function(f"f{seed}")


class _Writer:
    def __init__(self, random: Random) -> None:
        self.random, self.pick = random, random.choice
        self.places: list[Place] = []
        self.counters: list[str] = []
        self.helpers: list[tuple[str, str]] = []
        self.jumps: list[str] = []
        self.names = 0

    def function(self, name: str) -> Generated:
        helpers = "".join(self.helper(f"{name}_helper{number}") for number in range(self.random.randrange(3)))
        types = [self.pick(_TYPES) for _ in range(3)]
        self.places = [Place(parameter, of) for parameter, of in zip("abc", types, strict=True)]
        variables = [Place(self.name(), self.pick(_TYPES)) for _ in range(3)]
        start = "".join(f"{each.type} {each.text} = {self.literal()};\n" for each in variables)
        self.places += variables
        start += self.array() + self.pair()
        shown = [*self.places[:6], *self.random.sample(self.places[6:], RESULT_COUNT - 6)]
        leave = "return Results{{" + ", ".join(f"(i64){each.text}" for each in shown) + "}};"
        self.jumps = [leave]
        body = self.statements(2, self.random.randint(2, 5))
        head = f"constexpr Results {name}({types[0]} a, {types[1]} b, {types[2]} c)"
        samples = [[self.number() for _ in types] for _ in range(4)]
        return Generated(name, types, samples, f"{helpers}{head} {{\n{start}{body}{leave}\n}}\n")

    def helper(self, name: str) -> str:
        of, given = self.pick(_TYPES), self.pick(_TYPES)
        self.places = [Place("value", given), Place("(*pointer)", of), Place("reference", of)]
        self.jumps = [f"return {self.expression(1)};"]
        with self.scope():
            body = f"{self.statements(1, 2)}return {self.expression(1)};"
        self.helpers.append((name, of))
        return f"constexpr {self.pick(_TYPES)} {name}({given} value, {of} *pointer, {of} &reference) {{\n{body}\n}}\n"

    def name(self) -> str:
        self.names += 1
        return f"v{self.names}"

    def number(self) -> int:
        return self.pick(_EDGES) if self.random.random() < 0.25 else self.random.randint(-2, 6)

    def literal(self) -> str:
        number = self.number()
        return f"({number}{self.pick(('', '', '', 'u', 'll', 'ull'))})"

    def place(self, of: str | None = None) -> Place:
        return self.pick([each for each in self.places if of in (None, each.type)])

    def lvalue(self, depth: int, of: str | None = None) -> Place:
        one = self.place(of)
        if depth <= 0 or self.random.random() < 0.85:
            return one
        other = self.place(one.type).text
        forms = (f"({self.test(depth - 1)} ? {one.text} : {other})", f"larger({one.text}, {other})", f"(*&{other})")
        return Place(self.pick(forms), one.type)

    def test(self, depth: int) -> str:
        roll = self.random.random()
        if roll < 0.4:
            sides = [self.pick(("", "", f"({self.pick(_TYPES)})")) + self.place().text, self.expression(depth - 1)]
            self.random.shuffle(sides)
            return f"({sides[0]} {self.pick(_COMPARISONS)} {sides[1]})"
        if roll < 0.6:
            return f"({self.place().text} {self.pick(_COMPARISONS)} {self.literal()})"
        if roll < 0.8 and depth > 0:
            return f"({self.pick(('', '!'))}{self.test(depth - 1)} {self.pick(('&&', '||'))} {self.test(depth - 1)})"
        return self.expression(depth)

    def expression(self, depth: int) -> str:
        if depth <= 0:
            roll = self.random.random()
            if roll < 0.15:
                return self.pick(self.counters or ["high", "low", "true", "'a'", "sizeof(Pair)"])
            return self.literal() if roll < 0.45 else self.place().text

        def inner() -> str:
            return self.expression(depth - self.random.randint(1, 2))

        forms: tuple[Callable[[], str], ...] = (
            lambda: f"({inner()} {self.pick('+-*&|^')} {inner()})",
            lambda: f"({inner()} {self.pick('+-')} {inner()})",
            lambda: f"({inner()} {self.pick('/%')} ({inner()} | 1))",
            lambda: f"({inner()} {self.pick(('<<', '>>'))} ({inner()} & {self.pick((3, 31))}))",
            lambda: f"({self.pick('-~!+')}{inner()})",
            lambda: self.pick(("(({}){})", "static_cast<{}>({})", "({}(+{}))")).format(self.pick(_TYPES), inner()),
            lambda: self.pick(("(+(Plain){})", "((i32)(Scoped){})", "((Scoped){} < Scoped::above)")).format(inner()),
            lambda: f"({self.test(depth - 1)} ? {inner()} : {inner()})",
            lambda: f"({self.effect(depth - 1)}, {inner()})",
            lambda: self.test(depth - 1),
            lambda: self.effect(depth - 1),
        )
        return self.pick(forms)()

    def effect(self, depth: int) -> str:
        (place, of), roll = self.lvalue(depth), self.random.random()
        if roll < 0.3:
            return f"({place} = {self.expression(depth)})"
        if roll < 0.45 and of != "bool":
            return self.pick(("({}++)", "({}--)", "(++{})", "(--{})")).format(place)
        if roll < 0.55:
            calls = (
                f"exchange<{of}>({place}, {self.expression(depth)})",
                f"read_after({self.place(of).text}, {place})",
            )
            return self.pick(calls)
        helpers = [each for each in self.helpers if any(each[1] == known.type for known in self.places)]
        if roll < 0.7 and helpers:
            name, of = self.pick(helpers)
            return f"{name}({self.expression(depth)}, &{self.place(of).text}, {self.lvalue(depth, of).text})"
        operator = self.pick(("+", "-", "*", "&", "|", "^", "/", "%", "<<", ">>"))
        guard = {"/": " | 1", "%": " | 1", "<<": " & 7", ">>": " & 7"}.get(operator, "")
        return f"({place} {operator}= {self.expression(depth)}{guard})"

    @contextmanager
    def scope(self, *jumps: str) -> Iterator[None]:
        outer = self.places, self.counters, self.jumps
        self.places, self.counters, self.jumps = [*self.places], [*self.counters], [*self.jumps, *jumps]
        yield
        self.places, self.counters, self.jumps = outer

    def block(self, depth: int, *jumps: str) -> str:
        with self.scope(*jumps):
            return "{\n" + self.statements(depth - 1, self.random.randint(1, 2)) + "}"

    def statements(self, depth: int, count: int) -> str:
        simple = (self.assignment,) * 4 + (self.jump, self.jump, self.variable, self.alias, self.cursor, self.objects)
        nested = (self.branch, self.branch, self.loop, self.loop, self.switch, self.closure, self.stamp)
        return "".join(
            (self.pick(nested)(depth) if depth > 0 and self.random.random() < 0.55 else self.pick(simple)()) + "\n"
            for _ in range(count)
        )

    def assignment(self) -> str:
        return self.effect(self.random.randrange(3)) + ";"

    def jump(self) -> str:
        return f"if ({self.test(1)}) {self.pick(self.jumps)}"

    def variable(self) -> str:
        name, of, value = self.name(), self.pick(_TYPES), self.expression(2)
        if self.random.random() < 0.4:
            self.counters.append(name)
            return f"const {of} {self.pick(('', '&'))}{name} = {value};"
        self.places.append(Place(name, of))
        return f"{of} {name} = {value};"

    def alias(self) -> str:
        name, (place, of) = self.name(), self.lvalue(2)
        if self.random.random() < 0.5:
            self.places.append(Place(name, of))
            return f"{of} &{name} = {place};"
        change = f"if ({self.test(1)}) {name} = &{self.place(of).text};"
        self.places += [Place(f"(*{name})", of)] * 2
        return f"{of} *{name} = &{place}; {self.pick(('', change))}"

    def array(self) -> str:
        name, of = self.name(), self.pick(_TYPES)
        items = ", ".join(f"({of}){self.expression(0)}" for _ in range(self.random.randint(0, 3)))
        indices = (0, 2, f"(u32){self.expression(0)} % 3")
        self.places += [Place(f"{name}[{index}]", of) for index in indices]
        return f"{of} {name}[3] = {{{items}}};\n"

    def pair(self) -> str:
        name, second = self.name(), self.pick(("", f", (u32){self.expression(0)}"))
        code = f"Pair {name}{{(i16){self.expression(0)}{second}}};\n"
        self.places += [Place(f"{name}.x", "i16"), Place(f"{name}.y", "u32")]
        return code

    def _names_before(self, suffix: str) -> list[Place]:
        return [Place(each.text.removesuffix(suffix), each.type) for each in self.places if each.text.endswith(suffix)]

    def cursor(self) -> str:
        if not (arrays := self._names_before("[0]")):
            return self.array()
        (array, of), name = self.pick(arrays), self.name()
        step = self.pick(
            (f"++{name};", f"{name}--;", f"{name} -= (bool){self.test(0)};", f"{name} += {name} > {array};")
        )
        self.places += [Place(f"(*{name})", of)] * 2
        return f"{of} *{name} = {array} + 1; {step}"

    def objects(self) -> str:
        if not (pairs := self._names_before(".x")):
            return self.pair()
        one, other = self.pick(pairs).text, self.pick(pairs).text
        forms = (f"{one} = flipped({other});", f"{one}.add({self.expression(1)});")
        return self.pick((*forms, f"{self.place().text} = (&{one})->sum();"))

    def branch(self, depth: int) -> str:
        code = f"if ({self.test(2)}) {self.block(depth)}"
        return code + (f" else {self.block(depth)}" if self.random.random() < 0.5 else "")

    def loop(self, depth: int) -> str:
        name, of = self.name(), self.pick(_TYPES[1:])
        bound = self.pick(("0", "2", "3", "5", "20", f"({self.expression(0)} & 3)"))
        also = self.pick(("", "", f" && {self.test(1)}"))
        forms = [
            (f"for ({of} {name} = 0; {name} < {bound}{also}; ++{name})", ""),
            (f"for ({of} {name} = {bound}; {name}-- > 0;)", ""),
            (f"{of} {name} = 0; while ({name}++ < {bound}{also})", ""),
            (f"{of} {name} = 0; do", f" while (++{name} < {bound}{also});"),
            *((f"for ({of} {name} : {array.text})", "") for array in self._names_before("[0]")[:1]),
        ]
        head, tail = self.pick(forms)
        with self.scope():
            self.counters.append(name)
            return f"{head} {self.block(depth, 'break;', 'continue;')}{tail}"

    def switch(self, depth: int) -> str:
        labels = self.random.sample(("case 0:", "case 1:", "case 2: case 3:", "case 5:", "case 127:", "default:"), 3)
        subject = self.pick((self.place().text, self.expression(1)))
        arms = (f"{label} {self.block(depth, 'break;')} {self.pick(('break;', 'break;', ''))}\n" for label in labels)
        return f"switch ({subject}) {{\n{''.join(arms)}}}"

    def closure(self, depth: int) -> str:
        name, of = self.name(), self.pick(_TYPES)
        plain = self.pick([each.text for each in self.places if each.text.isalnum()])
        captures = self.pick(("&", "=", f"&, {plain}", f"=, &{plain}", f"&, {name}_copy = {plain}"))
        with self.scope():
            self.counters += [f"{name}_copy"] * ("_copy" in captures)
            self.places.append(Place(f"{name}_given", of))
            self.jumps = [f"return {self.expression(1)};"]
            body = f"{self.statements(depth - 1, 2)}return {self.expression(1)};"
        code = f"auto {name} = [{captures}]({of} {name}_given) mutable -> {self.pick(_TYPES)} {{\n{body}\n}};\n"
        calls = (f"{self.assignment()} {self.place().text} = {name}({self.expression(1)});" for _ in range(2))
        return code + "\n".join(calls)

    def stamp(self, depth: int) -> str:
        place, of = self.place()
        arguments = f"({place}, {self.expression(0)})"
        if self.random.random() < 0.3:
            return f"{self.place().text} = Stamp<{of}>{arguments}.mark + {place};"
        return f"{{ Stamp<{of}> {self.name()}{arguments}; {self.block(depth)} }}"
