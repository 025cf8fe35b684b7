//! The one figure of each result that a reader looks for first.

use super::{Section, SectionKind, tables};
use crate::picture::escape;
use crate::wording::Wording;
use oddsmith_core::figures::Detail;
use oddsmith_core::{Answer, Odds};

/// More would bury the charts.
const MOST: usize = 24;

pub(super) fn all(report: &Answer, wording: &Wording) -> Vec<Section> {
    let is_swept = report.results.iter().any(|odds| !odds.swept.is_empty());
    if is_swept || report.charts_its_results || report.results.len() > MOST {
        return Vec::new();
    }
    report
        .titles()
        .into_iter()
        .zip(&report.results)
        .filter_map(|(name, odds)| one(name, odds, wording))
        .collect()
}

fn one(name: String, odds: &Odds, wording: &Wording) -> Option<Section> {
    let distribution = &odds.distribution;
    let (what, number, figure, interval) = if odds.kind() == oddsmith_core::ValueType::YesNo {
        let yes = odds.chance_of(&true.into())?;
        let (figure, interval) =
            (wording.chance(odds, Some(&yes), Detail::Fine), wording.behind_chance(odds, Some(&yes)));
        ("chance", yes, figure, interval)
    } else {
        let mean = distribution.mean.clone()?;
        let what = if oddsmith_core::Amount::is_zero(&distribution.never_ends) {
            "mean"
        } else {
            "mean, if it ends"
        };
        (what, mean.clone(), wording.amount(Some(&mean)), wording.behind_mean(odds))
    };
    let behind = match distribution.samples {
        Some(_) => format!("<small>sampled: {}</small>", escape(&interval)),
        None => tables::fraction(&number, wording),
    };
    let html = format!("<span>{}</span><b>{}</b> <i>{what}</i>{behind}", escape(&name), escape(&figure));
    Some(Section { kind: SectionKind::Headline, id: odds.name.clone(), name, html })
}
