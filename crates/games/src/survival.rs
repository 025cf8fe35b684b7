//! Will I survive? The sentence that both games lead with.

use oddsmith_core::figures::{Detail, amount_in, chance};
use oddsmith_core::{Answer, Settings};

/// A sweep has a chart to say it, and a sample has intervals that no sentence holds.
pub fn lead(answer: &Answer, settings: Settings) -> Option<String> {
    let mean = |name| answer.result(0, name)?.mean.clone();
    let (survives, turns) = (mean("survives")?, mean("turns")?);
    (!settings.is_swept && settings.sample.is_none() && !turns.is_zero()).then(|| {
        let (survives, turns) = (chance(&survives, Detail::Brief), amount_in(&turns, 2).to_string());
        let plural = if turns == "1" { "" } else { "s" };
        format!(
            "You survive {survives} of the time, and know your fate after {turns} turn{plural} on average."
        )
    })
}
