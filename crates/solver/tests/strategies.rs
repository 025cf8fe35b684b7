//! The runner-up in the table of a strategy.

use oddsmith_core::{Budget, Cell, Settings};
use oddsmith_solver::Program;

/// The last row's choice, its runner-up, and what that costs at least and at most.
fn last_row(text: &str) -> Vec<String> {
    let settings = Settings { strategy: true, ..Settings::default() };
    let answer =
        oddsmith_solver::solve(&Program::parse(text).unwrap(), settings, &Budget::default()).unwrap();
    let row = answer.tables[0].rows.last().unwrap();
    let cell = |cell: &Cell| match cell {
        Cell::Number(number) => format!("{:.3}", number.to_f64()),
        Cell::Value(value) => value.plain(),
        _ => "-".into(),
    };
    row[row.len() - 4..].iter().map(cell).collect()
}

/// The loop changes nothing, but gives the game a cycle.
#[test]
fn an_option_that_does_the_same_costs_nothing() {
    for before in ["", "while d2 == 1 { }"] {
        let game = |rest: &str| last_row(&format!("{before}\n{rest}"));
        assert_eq!(
            game("let face = d6; let bet = choose([2, 1]); maximize bet * (face >= 5)"),
            ["2", "1", "0.000", "1.000"]
        );
        assert_eq!(game("let x = d6; maximize x == choose([1, 2, 3])"), ["1", "2", "0.000", "0.000"]);
        assert_eq!(game("maximize choose([5, 5, 3])"), ["5", "3", "2.000", "2.000"]);
    }
}
