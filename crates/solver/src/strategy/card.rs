//! A strategy over two variables as a chart. It has the situations that best play never reaches too.

use std::collections::BTreeSet;

use oddsmith_core::chart::{Axis, Card, Chart, Plot};
use oddsmith_core::{Cell, Value};

use super::Strategy;
use super::table::{Known, determines, run_cell};
use oddsmith_ir::code::PolicyTable;
use oddsmith_syntax::Texts;

/// More would not be told apart by colour.
const MOST_OPTIONS: usize = 8;
const MOST_CELLS_ACROSS: usize = 200;
/// A third variable with no more values has a card for each.
const MOST_CARDS: usize = 4;

fn values<'a>(known: &[Known<'a>], column: usize) -> Vec<&'a Value> {
    Vec::from_iter(BTreeSet::from_iter(known.iter().map(|(values, _)| &values[column])))
}

fn label(policy_table: &PolicyTable, column: usize, value: &Value) -> String {
    match run_cell((value, value), &policy_table.observation.seen[column].1) {
        Cell::Text(text) => text.replace("up to ", "≤").replace(" or more", "+"),
        _ => option(value),
    }
}

fn option(value: &Value) -> String {
    match value {
        Value::Bool(yes) => if *yes { "yes" } else { "no" }.into(),
        _ => value.plain(),
    }
}

impl Strategy {
    pub fn cards(&self, text: &Texts) -> Vec<Chart> {
        self.policy_tables.iter().flat_map(|policy_table| self.cards_of(policy_table, text)).collect()
    }

    fn cards_of(&self, policy_table: &PolicyTable, text: &Texts) -> Vec<Chart> {
        let known: Vec<Known> =
            policy_table.choices.iter().map(|(values, situation)| (&values[..], situation)).collect();
        let mut columns = self.columns(policy_table, &known);
        columns.retain(|&column| values(&known, column).len() > 1);
        for column in columns.clone() {
            let others = Vec::from_iter(columns.iter().copied().filter(|&other| other != column));
            if others.len() >= 2 && determines(&known, &others, |_, situation| &situation.choice) {
                columns = others;
            }
        }
        // The variable with the most values runs down the page.
        columns.sort_by_cached_key(|&column| std::cmp::Reverse(values(&known, column).len()));
        let options =
            Vec::from_iter(BTreeSet::from_iter(known.iter().map(|(_, situation)| &situation.choice)));
        let title = format!("card for the {}", self.title(policy_table, text));
        let card = |known: &[Known], title: String| {
            let [down, across] = [columns[0], columns[1]].map(|column| values(known, column));
            let mut rows = vec![vec![None; across.len()]; down.len()];
            for (values, situation) in known {
                let [row, cell] = [(&down, 0), (&across, 1)]
                    .map(|(own, at)| own.partition_point(|own| **own < values[columns[at]]));
                rows[row][cell] = Some(options.partition_point(|option| **option < situation.choice) as u8);
            }
            let axis = |column: usize, values: &[&Value]| {
                Axis::named(
                    self.heading(policy_table, column, text),
                    values.iter().map(|value| label(policy_table, column, value)),
                )
            };
            let card = Card { options: options.iter().map(|value| option(value)).collect(), rows };
            Chart::new(
                "strategy",
                title,
                axis(columns[1], &across),
                axis(columns[0], &down),
                Plot::Card(card),
            )
        };
        match columns[..] {
            [first, ..]
                if options.len() > MOST_OPTIONS || values(&known, first).len() > MOST_CELLS_ACROSS =>
            {
                Vec::new()
            }
            [_, _] => vec![card(&known, title)],
            [_, _, third] if values(&known, third).len() <= MOST_CARDS => {
                let part = |value: &Value| {
                    let own =
                        Vec::from_iter(known.iter().copied().filter(|(values, _)| values[third] == *value));
                    card(
                        &own,
                        format!(
                            "{title}, with {} = {}",
                            self.heading(policy_table, third, text),
                            label(policy_table, third, value)
                        ),
                    )
                };
                values(&known, third).into_iter().map(part).collect()
            }
            _ => Vec::new(),
        }
    }
}
