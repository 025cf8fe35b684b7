//! How text is read: grouping, line ends, dice and pasted characters.

use super::tree::{Expr, ExprKind, StatementKind};
use super::{Shapes, is_dice_word, parse_expression, parse_program};
use crate::Program;

/// The expression with all its grouping spelt out.
fn grouped(text: &str) -> String {
    fn show(value: &Expr) -> String {
        match &value.kind {
            ExprKind::Constant(value) => value.to_string(),
            ExprKind::Name(name) => name.text.clone(),
            ExprKind::Negate(operand) => format!("(-{})", show(operand)),
            ExprKind::Not(operand) => format!("(not {})", show(operand)),
            ExprKind::Index(list, index) => format!("{}[{}]", show(list), show(index)),
            ExprKind::Dice(_) => "dice".into(),
            ExprKind::Chain(first, rest) => {
                let rest: String =
                    rest.iter().map(|(operator, next)| format!(" {operator:?} {}", show(next))).collect();
                format!("({}{rest})", show(first))
            }
            other => panic!("{other:?}"),
        }
    }
    show(&parse_expression(text, None, &mut Shapes::default()).unwrap())
}

#[test]
fn operators_bind_in_the_stated_order() {
    for (text, tree) in [
        ("a or b and not c in d", "(a Or (b And (not (c In d))))"),
        ("not a and b", "((not a) And b)"),
        ("x in 1..n - 1", "(x In (1 Range (n Subtract 1)))"),
        ("a - b + c * d mod e", "(a Subtract b Add (c Multiply d Modulo e))"),
        ("-a^-b^c[0]", "(-(a Power (-(b Power c[0]))))"),
        ("1d20+-5", "(dice Add -5)"),
        (".5 + 12.5%", "(1/2 Add 1/8)"),
        ("d6!==5", "(dice Compare(Equal) 5)"),
    ] {
        assert_eq!(grouped(text), tree);
    }
}

#[test]
fn pasted_text_reads_as_typed_text() {
    for (pasted, typed) in [
        ("\u{feff}2d\u{200b}6\u{a0}−\u{202f}1 – 2", "2d6 - 1 - 2"),
        ("3d6×5 ÷ 2 ≥ 1", "3d6*5 / 2 >= 1"),
        ("a ≠ “b” or a ≤ «в»", "a != \"b\" or a <= \"в\""),
        ("4к6 + 2д8 + 3W6 + урон + क्षति", "4d6 + 2d8 + 3d6 + урон + क्षति"),
    ] {
        assert_eq!(grouped(pasted), grouped(typed));
    }
    assert_eq!(grouped(r#""a – “b” \"c\" \\""#), r#""a – “b” \"c\" \\""#);
}

#[test]
fn line_ends_count_only_where_stated() {
    for (text, statements) in [
        ("let a = 1\r\nlet b = 2; a # note\r\n", 3),
        ("let a =\n 1 +\n 2", 1),
        ("f(1\n + 2,\n [3\n, 4,], d{1\n, 2})", 1),
        ("if a { 1 }\nelse { 2 }", 1),
        ("a\n[1]\n(2);\n-3", 4),
        ("(if a { let c = b\n -c } else { 1 })", 1),
        ("match a {\n 1 |\n 2 =>\n 3\n -1 => 4\n <= 6 => return, _ => {}\n}", 1),
    ] {
        assert_eq!(
            parse_program(text, 0, &mut Shapes::default()).unwrap().tree.statements.len(),
            statements,
            "{text}"
        );
    }
}

#[test]
fn only_a_last_statement_with_a_value_becomes_an_output() {
    for (text, is_output) in [
        ("if a { 1 } else { 2 }", true),
        ("match a { _ => 1 };", true),
        ("if a { 1 }", false),
        ("if a { b = 1 } else { 2 }", false),
        ("if a { output 1; 1 } else { 2 }", false),
    ] {
        let last = parse_program(text, 0, &mut Shapes::default()).unwrap().tree.statements.pop().unwrap();
        assert_eq!(matches!(last.kind, StatementKind::Output(_)), is_output, "{text}");
    }
}

#[test]
fn a_word_is_dice_only_if_all_of_it_is() {
    for word in ["d1", "D20kh", "dF", "d6x", "d6ro1kh3", "к6", "d6r1"] {
        assert!(is_dice_word(word), "{word}");
    }
    for word in ["d", "d20roll", "d6max", "dFoo", "d6_a", "damage", "d20s", "w1"] {
        assert!(!is_dice_word(word), "{word}");
    }
}

#[test]
fn dice_are_read_back_in_words() {
    for (text, words) in [
        ("4d6kh3", "4 six-sided dice, keep the highest 3"),
        ("d7", "1 die with 7 sides"),
        ("4D6DL", "4 six-sided dice, drop the lowest"),
        (
            "2d6ro≤2!!kh1",
            "2 six-sided dice, reroll 2 or less once, the highest face rolls again and adds, keep the highest",
        ),
        (
            "5d10x>=9cs=6df1",
            "5 ten-sided dice, 9 or more adds another die, count the dice that show 6, take 1 off for each that shows 1",
        ),
        ("4dFrr=-1", "4 dice with the faces -1, 0, 1, reroll -1 until the face is another"),
        ("(1 + 1)d(2 * 3)", "(1 + 1) dice with (2 * 3) sides"),
        ("d{0..1000, -1}", "1 die with the faces 0 to 1000, -1"),
        ("d{1: 3, 2}", "1 die with the faces 1 (weight 3), 2"),
    ] {
        let program = Program::parse(&format!("(({text})) + {text}")).unwrap();
        assert_eq!(
            Vec::from_iter(program.readings().map(|own| (&*own.written, &*own.words))),
            [(text, words)]
        );
    }
}

#[test]
fn doubtful_spellings_are_refused_with_each_reading() {
    for (text, offers) in [
        ("5d10>7", ["`5d10cs>=7`", "`5d10 > 7`"]),
        ("4d6kh3<=2 # pasted", ["`4d6kh3cs<=2`", "`4d6kh3 <= 2`"]),
        ("2d6ro<2 + 4", ["`2d6ro<=2`", "`2d6ro<=1`"]),
        ("floor(3d6!>5 / 2)", ["`3d6!>=5`", "`3d6!>=6`"]),
        ("5d6cs>4", ["`5d6cs>=4`", "`5d6cs>=5`"]),
        ("1d20cs20+5", ["`1d20`", "`(1d20cs20)`"]),
        ("5 + 2d20kh1cs>=19", ["`2d20kh1`", "`(2d20kh1cs>=19)`"]),
        ("let x = d6!=5; x", ["`d6!5`", "`d6 != 5`"]),
        ("let x = 4d6kh3ro1; x", ["`4d6ro1kh3`", "`4d6kh3r1`"]),
        ("let x = 2d4d6kh2; x", ["`(2d4)d6kh2`", "`2d4dl6kh2`"]),
        ("1d8\n-2", ["`1d8 -`", "`1d8;`"]),
        ("let x = 1d8\n  - 2", ["`let x = 1d8 -`", "`let x = 1d8;`"]),
        ("fn f() { return 1d8\n-2 }; f()", ["`return 1d8 -`", "`return 1d8;`"]),
        ("4d6!!>=7", ["`!! >= 7`", "`!!cs>=7`"]),
        ("let x = d6; pool(3, x)", ["`pool(5, d6)`", "`repeated(x, 5)`"]),
        ("let x = d6; prob(x > 3)", ["`prob(d20 >= dc)`", "`output x`"]),
        ("var hp = 10; hp - d6; hp", ["`hp -= …`", "`output`"]),
    ] {
        let error = Program::parse(text).expect_err(text);
        for (hint, offer) in error.hints.iter().zip(offers) {
            assert!(hint.text.contains(offer), "{text}: {:?}", error.hints);
        }
        assert_eq!(error.hints.len(), 2, "{text}");
    }
    for text in
        ["d6rr1x", "2d6; 3d6", "fn hit(hp) { hp - d6 }; var hp = 9; hit(hp); hp", "if d2 == 1 { 5 }; 1"]
    {
        Program::parse(text).expect_err(text);
    }
}

#[test]
fn plain_spellings_are_taken_as_they_stand() {
    for text in [
        "5d10 > 7",
        "3d6>10",
        "d20>15",
        "2d20kh>=15",
        "output 5d10>7",
        "let hits = 10d6cs<4; hits",
        "let damage = 2d6ro<3; damage",
        "(1d20cs20) + 5",
        "5d20cs20 + 1",
        "4d6/2",
        "4d6k3",
        "d%",
        "2d20khmin10",
        "d6! >= 8",
        "d6 != 5",
        "5d10cs>=8>2",
        "let x = d6\n-x",
        "fn flat() { 3 }; sum(pool(2, flat())) + mean(flat())",
        "fn check(x) { observe x > 1; x }; let x = d6; check(x); x",
    ] {
        Program::parse(text).unwrap_or_else(|error| panic!("{text}: {error}"));
    }
}
