use insta::assert_snapshot;
use oddsmith_core::Answer;
use oddsmith_core::Number;
use oddsmith_report::text::render;
use oddsmith_report::{Style, View};
use unicode_width::UnicodeWidthStr;

use crate::reports::{self, compared, dice, report, swept, weighted, yes_no};

fn text(report: &Answer) -> String {
    render(report, &Style::default())
}

#[test]
fn every_kind_of_result() {
    assert_snapshot!("exact", text(&reports::exact()));
    assert_snapshot!("approximate", text(&reports::approximate()));
    assert_snapshot!("cut_off", text(&reports::cut_off()));
    assert_snapshot!("unlisted", text(&reports::unlisted()));
    assert_snapshot!("never_ends", text(&reports::never_ends()));
    assert_snapshot!("sampled", text(&reports::sampled()));
    assert_snapshot!("mean_only", text(&reports::mean_only()));
    assert_snapshot!("tiny", text(&reports::tiny()));
    assert_snapshot!("tabled", text(&reports::tabled()));
}

#[test]
fn wide() {
    let labels = weighted((0..50).map(|n| (&*format!("card {n:02}").leak(), Number::from(1 + n % 7))));
    assert_snapshot!(text(&report([("100d6", dice(100, 6)), ("card", labels)])));
}

#[test]
fn full_leaves_nothing_out() {
    let shown = render(&report([("100d6", dice(100, 6))]), &Style { full: true, ..Style::default() });
    assert_eq!(shown.lines().filter(|line| line.contains('/') && line.contains('%')).count(), 501);
    assert!(shown.contains(&reports::power(6, -100).fraction().unwrap().to_string()));
}

#[test]
fn side_by_side() {
    let (third, half) = (yes_no(Number::ratio(1, 3)), yes_no(Number::ratio(1, 2)));
    let report = compared([("2d4", dice(2, 4)), ("1d8", dice(1, 8)), ("hits", third), ("hits", half)]);
    assert_snapshot!(text(&report));
    assert_snapshot!(render(&report, &Style { view: View::AtLeast, ..Style::default() }));
}

#[test]
fn sweeps() {
    let line: [&[_]; 3] = [&[("n", 1)], &[("n", 2)], &[("n", 3)]];
    let total = |n: &[i64]| ("total".to_string(), dice(n[0] as usize, 6));
    let sixes = |n: &[i64]| ("sixes".to_string(), yes_no(reports::power(6, -n[0])));
    assert_snapshot!("sweep_of_one", text(&swept(&line, |n| vec![total(n)])));
    assert_snapshot!("sweep_of_two", text(&swept(&line, |n| vec![total(n), sixes(n)])));
    assert_snapshot!("sweep_of_names", text(&swept(&line, |n| vec![(format!("{}d6", n[0]), total(n).1)])));
    let grid = [[1, 4], [1, 6], [2, 4], [2, 6]].map(|[n, sides]| [("n", n), ("sides", sides)]);
    let total = |n: &[i64]| vec![("total".to_string(), dice(n[0] as usize, n[1] as usize))];
    assert_snapshot!("sweep_grid", text(&swept(&grid.each_ref().map(|point| &point[..]), total)));
}

#[test]
fn users_text_stays_text() {
    let labels = weighted(["\x1b[2J", "a\nb", "勝利"].map(|label| (label, Number::ONE)));
    assert_snapshot!(text(&report([("\x07name", labels)])));
}

#[test]
fn lines_fit_the_terminal() {
    let many = compared([("a", dice(3, 6)), ("b", dice(2, 9)), ("c", dice(1, 18)), ("d", dice(9, 2))]);
    for width in [50, 80, 120] {
        for report in [&reports::exact(), &reports::cut_off(), &report([("20d6", dice(20, 6))]), &many] {
            let shown = render(report, &Style { width, ..Style::default() });
            assert!(shown.lines().all(|line| line.width() < width), "{width}:\n{shown}");
        }
    }
}
