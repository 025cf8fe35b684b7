//! How the damage of a build was read, for the user to check.

use oddsmith_core::Diagnostic;
use oddsmith_core::Reading;

use super::build::{Build, Damage, covers};
use oddsmith_core::Answer;

pub(super) fn add(answer: &mut Answer, build: &Build, is_one_of_several: bool) {
    let attacks =
        build.attacks.iter().map(|attack| (&attack.name, &attack.damage[..], &attack.crit_damage[..]));
    let riders = build.riders.iter().map(|rider| (&rider.name, &rider.damage[..], &[][..]));
    for (name, damage, on_crit) in attacks.chain(riders) {
        let mut words = listed(damage);
        if !on_crit.is_empty() {
            words += &format!("; a critical hit adds {}", listed(on_crit));
        }
        let term = if is_one_of_several { format!("{name} ({})", build.name) } else { name.clone() };
        answer.readings.push(Reading { term, words });
    }
    answer.warnings.extend(build.attacks.iter().filter_map(|attack| doubt(&attack.damage[0])));
}

fn listed(parts: &[Damage]) -> String {
    parts.iter().map(Damage::to_string).collect::<Vec<_>>().join(", plus ")
}

/// In `1d8 + 1d6 fire` the type may be meant for the last dice alone, and no flat number tells.
fn doubt(weapon: &Damage) -> Option<Diagnostic> {
    let is_plain = !weapon.persistent && (weapon.kind.is_empty() || covers("physical", &weapon.kind));
    let (&last, earlier @ [_, ..]) = weapon.dice.split_last().filter(|(last, _)| !is_plain && last.0 > 0)?
    else {
        return None;
    };
    let (first, last) =
        (Damage { dice: earlier.into(), ..Damage::default() }, Damage { dice: vec![last], ..weapon.clone() });
    let warning = Diagnostic::warning(format!("all of `{weapon}` is read as one kind of damage"));
    Some(
        warning
            .coded(oddsmith_core::Code::Build)
            .hint(format!("if only the last dice are, put a comma before them: `{first}, {last}`")),
    )
}
