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

/// The first result in a sentence, for an answer that has none of its own.
pub(super) fn sentence(report: &Answer, wording: &Wording) -> Option<Section> {
    let odds = report.results.first().filter(|odds| report.lead.is_empty() && odds.swept.is_empty())?;
    let (name, distribution) = (wording.name(&odds.name, 60), &odds.distribution);
    let said = if odds.kind() == oddsmith_core::ValueType::YesNo {
        let yes = wording.chance(odds, Some(&odds.chance_of(&true.into())?), Detail::Brief);
        format!("The chance of “{name}” is {yes}.")
    } else if let Some(value) = odds.certainty() {
        format!("“{name}” is always {}.", wording.value(value))
    } else {
        let mean = distribution.mean.as_ref().filter(|_| distribution.never_ends.is_zero())?;
        let has_range = distribution.percentiles(&[95])[0].is_some();
        let range = has_range.then(|| {
            format!(
                ", and runs from {} at least nine times in ten",
                wording.percentiles(odds, &[5, 95]).join(" to ")
            )
        });
        format!("“{name}” averages {}{}.", wording.amount(Some(mean)), range.unwrap_or_default())
    };
    let html = super::paragraph("prose", &said);
    Some(Section { kind: SectionKind::Lead, id: String::new(), name: String::new(), html })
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
