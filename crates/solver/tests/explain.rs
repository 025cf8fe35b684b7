//! The working of chains whose matrices are in the textbooks.

use oddsmith_core::working::Working;
use oddsmith_core::{Budget, Cell, Settings};
use oddsmith_solver::Program;

fn working(text: &str) -> Vec<Working> {
    oddsmith_solver::solve(
        &Program::parse(text).unwrap(),
        Settings { explain: true, ..Settings::default() },
        &Budget::default(),
    )
    .unwrap()
    .working
}

/// The headings and the rows of one step's table.
fn table(working: &Working, name: &str) -> Vec<String> {
    let table =
        working.steps.iter().find(|step| step.name.starts_with(name)).unwrap().table.as_ref().unwrap();
    let cell = |cell: &Cell| match cell {
        Cell::Number(number) | Cell::Chance(number) => number.fraction().unwrap().to_string(),
        Cell::Text(text) => text.clone(),
        Cell::Value(value) => value.plain(),
        Cell::Empty => "-".into(),
    };
    let rows = table.rows.iter().map(|row| row.iter().map(cell).collect::<Vec<_>>().join(" "));
    [table.columns.join(" | ")].into_iter().chain(rows).collect()
}

/// The drunkard's walk of Grinstead and Snell, "Introduction to Probability", section 11.2.
#[test]
fn the_drunkards_walk() {
    let walk = &working("var x = 2; while x > 0 and x < 4 { x += d{-1, 1} }; output \"home\": x == 0")[0];
    assert_eq!(table(walk, "N ="), ["from | 1 | 2 | 3", "1 3/2 1 1/2", "2 1 2 1", "3 1/2 1 3/2"]);
    assert_eq!(table(walk, "NR"), ["from | home: yes | home: no", "1 3/4 1/4", "2 1/2 1/2", "3 1/4 3/4"]);
    assert_eq!(table(walk, "t"), ["from | passes", "1 3", "2 4", "3 3"]);
    assert_eq!(table(walk, "P")[1], "home: yes 1 0 0 0 0");
}

#[test]
fn death_saves_have_eleven_states() {
    let saves = &working(include_str!("../../../tests/acceptance/models/death_saves.odds"))[0];
    assert_eq!(saves.diagram.as_ref().unwrap().states.len(), 11);
    assert_eq!(table(saves, "NR")[1], "(0,0) 4761/8000 3239/8000");
    assert_eq!(table(saves, "t")[1], "(0,0) 1451/400");
}

#[test]
fn states_with_no_way_out_become_one_end() {
    let trap = &working("var x = 1; while x > 0 { if x == 1 { x = d3 - 1 } }; output \"x\": x == 0")[0];
    assert_eq!(table(trap, "NR"), ["from | x: yes | never ends", "1 1/2 1/2"]);
}

#[test]
fn bounded_and_endless_loops_are_chains_too() {
    let bounded = &working("var hit = false; repeat 2 { hit = hit or d2 == 1 }; output hit")[0];
    assert_eq!(table(bounded, "NR")[1], "(false,0) 3/4 1/4");
    let weather =
        &working("var rain = false; repeat forever { rain = chance(if rain { 50% } else { 10% }) }; rain")[0];
    assert_eq!(table(weather, "P"), ["from | false | true", "false 9/10 1/10", "true 1/2 1/2"]);
}

#[test]
fn a_large_chain_gets_a_summary_and_a_plain_roll_nothing() {
    let large = &working("var x = 50; while x > 0 and x < 100 { x += d{-1, 1} }; x")[0];
    assert_eq!(table(large, "A large")[1], "states 99");
    assert!(working("3d6").is_empty());
}
