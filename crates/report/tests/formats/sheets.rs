//! CSV and xlsx, read back.

use std::io::Cursor;

use calamine::{Data, Reader, Xlsx};
use insta::assert_snapshot;
use oddsmith_core::Number;
use oddsmith_core::{Answer, Cell};
use oddsmith_report::{visible, xlsx};

use crate::reports::{self, report, weighted};
use crate::worked::{AWKWARD, awkward, death_saves};

fn csv_of(report: &Answer) -> String {
    let mut bytes = Vec::new();
    oddsmith_report::csv::write(report, &mut bytes).unwrap();
    String::from_utf8(bytes).unwrap()
}

fn sheet(report: &Answer, name: &str) -> Vec<Vec<Data>> {
    let mut workbook = Xlsx::new(Cursor::new(xlsx::render(report).unwrap())).unwrap();
    assert!(workbook.worksheet_formula(name).unwrap().is_empty());
    workbook.worksheet_range(name).unwrap().rows().map(<[Data]>::to_vec).collect()
}

fn text(text: &str) -> Data {
    Data::String(text.into())
}

#[test]
fn each_decimal_in_csv_says_what_it_is_worth() {
    let negative = report([("loss", weighted::<i64>([(-2, Number::ONE), (1, Number::ONE)]))]);
    let all = [negative, reports::cut_off(), reports::sampled(), reports::tabled()];
    assert_snapshot!(all.map(|report| csv_of(&report)).join("\n"));
    assert!(csv_of(&reports::tiny()).contains("e-779, 1/"));
}

#[test]
fn users_text_stays_text_in_csv() {
    let written = csv_of(&awkward());
    let mut reader = csv::ReaderBuilder::new().has_headers(false).from_reader(written.as_bytes());
    let rows: Vec<_> = reader.records().map(Result::unwrap).collect();
    assert_eq!(rows[1][0], format!("'{}", visible(AWKWARD)));
    let is_safe = |field: &str| !field.starts_with(['=', '+', '-', '@']) || field.parse::<f64>().is_ok();
    assert!(rows.iter().flatten().all(is_safe), "{written}");
}

#[test]
fn a_workbook_has_numbers_with_their_fractions() {
    let report = death_saves();
    assert_eq!(
        sheet(&report, "Summary")[1][..3],
        [text("survives"), Data::Float(0.595125), text("4761/8000")]
    );
    assert_eq!(
        sheet(&report, "Outcomes")[1][1..4],
        [Data::Bool(false), Data::Float(0.404875), text("3239/8000")]
    );
    assert_eq!(sheet(&report, "Working")[6][..3], [text("s0f0"), Data::Float(0.0), Data::Float(0.05)]);
    assert_eq!(xlsx::render(&report).unwrap(), xlsx::render(&report).unwrap());
}

#[test]
fn a_workbook_owns_up_to_what_is_not_exact() {
    assert!(sheet(&reports::approximate(), "Summary")[1][2].to_string().starts_with('±'));
    assert!(sheet(&reports::sampled(), "Outcomes")[1][3].to_string().starts_with("sampled"));
    assert!(sheet(&reports::tiny(), "Summary")[1][1].to_string().ends_with("e-779"));
}

#[test]
fn users_text_stays_text_in_a_workbook() {
    let mut report = awkward();
    report.tables[0].rows[0][0] = Cell::Text("🎲".repeat(40_000));
    assert_eq!(sheet(&report, "Outcomes")[1][..2], [text(&visible(AWKWARD)), text(&visible(AWKWARD))]);
    assert!(sheet(&report, "Tables")[2][0].to_string().ends_with("(too long for a cell)"));
}
