//! The settings that a report's results share.

use std::collections::HashSet;

use oddsmith_engine::Value;

use crate::{Odds, figures, visible};

/// For each program, the params that hold for all of its results, as `name = value`.
pub fn steady_params(results: &[Odds]) -> Vec<Vec<String>> {
    let mut seen = HashSet::new();
    let items = |first: &Odds| {
        let own = || results.iter().filter(|odds| odds.subject.index == first.subject.index);
        let steady = |&(index, param): &(usize, &(String, Value))| {
            first.swept.iter().all(|swept| swept.name != param.0)
                && own().all(|odds| odds.params.get(index) == Some(param))
        };
        let params = first.params.iter().enumerate().filter(steady);
        let mut items: Vec<_> = params
            .map(|(_, (name, value))| visible(&format!("{name} = {}", figures::setting(value))))
            .collect();
        if let (Some(subject), Some(item)) = (&first.subject.name, items.first_mut()) {
            *item = format!("{}: {item}", visible(subject));
        }
        items
    };
    let firsts = results.iter().filter(|odds| seen.insert(odds.subject.index));
    firsts.map(items).filter(|items| !items.is_empty()).collect()
}
