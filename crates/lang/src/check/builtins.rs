//! The built-in functions, as far as a call can be checked against them.

pub struct Builtin {
    pub name: &'static str,
    pub least: usize,
    /// Whether it takes any number of further arguments.
    pub open: bool,
    pub usage: &'static str,
}

const fn takes(name: &'static str, least: usize, usage: &'static str) -> Builtin {
    Builtin { name, least, open: false, usage }
}

const fn takes_any(name: &'static str, usage: &'static str) -> Builtin {
    Builtin { name, least: 1, open: true, usage }
}

pub const BUILTINS: &[Builtin] = &[
    takes("abs", 1, "abs(x)"),
    takes("all", 1, "all(list)"),
    takes("any", 1, "any(list)"),
    takes("ceil", 1, "ceil(x)"),
    takes("chance", 1, "chance(55%)"),
    takes("choose", 1, "choose([a, b])"),
    takes("clamp", 3, "clamp(x, low, high)"),
    takes("count", 2, "count(list, value)"),
    takes("draw", 2, "draw(deck, n)"),
    takes_any("faces", "faces(list, other)"),
    takes("floor", 1, "floor(x)"),
    takes("highest", 2, "highest(list, k)"),
    takes("largest_set", 1, "largest_set(list)"),
    takes("len", 1, "len(list)"),
    takes("longest_run", 1, "longest_run(list)"),
    takes("lowest", 2, "lowest(list, k)"),
    takes_any("max", "max(a, b)"),
    takes_any("min", "min(a, b)"),
    takes("pool", 2, "pool(5, d6)"),
    takes("repeated", 2, "repeated(value, n)"),
    takes("round", 1, "round(x)"),
    takes("sorted", 1, "sorted(list)"),
    takes("subsets", 1, "subsets(list)"),
    takes("sum", 1, "sum(list)"),
    takes("unique", 1, "unique(list)"),
    takes("without", 2, "without(list, other)"),
];

pub fn builtin(name: &str) -> Option<&'static Builtin> {
    BUILTINS.iter().find(|builtin| builtin.name == name)
}

/// What to write for a function that other languages have.
pub fn instead_of(name: &str) -> Option<&'static str> {
    Some(match name {
        "range" => "a range is written `1..6`, and includes both ends",
        "print" => "to report a value, write `output x`",
        "roll" | "rand" | "randint" | "random" => "roll with dice, as in `d6` or `d(n)`, or with `chance(p)`",
        "pow" => "a power is written `2^3`",
        "length" | "size" => "did you mean `len`?",
        "sort" => "did you mean `sorted`?",
        "mean" | "average" | "avg" => "every output is reported with its mean",
        "append" | "push" => "to add an item to a list, write `xs + [x]`",
        "shuffle" | "sample" | "deal" => "to take cards from a deck, write `draw(deck, n)`",
        "contains" => "write `x in xs`",
        "int" | "trunc" => "round with `floor`, `ceil` or `round`",
        _ => return None,
    })
}
