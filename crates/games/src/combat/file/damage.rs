//! Damage as players write it: `2d8+4 slashing`, `1d6 persistent fire`, `1d8 piercing + 1d6 cold`.

use oddsmith_core::{Diagnostic, Result};

use toml::Spanned;

use super::names::{DAMAGE_TYPES, LARGEST, checked};
use super::written::{Amount, unplaced};
use crate::combat::build::{Damage, System, covers};
use crate::typed::{error, placed};

const MOST_DICE: i64 = 1000;
const MOST_SIDES: i64 = 1000;
const MOST_PARTS: usize = 16;

/// The answer is not empty.
pub fn read(written: &Spanned<Vec<Spanned<Amount>>>, system: System) -> Result<Vec<Damage>> {
    let mut parts = Vec::new();
    for item in written.get_ref() {
        match item.get_ref() {
            Amount::Flat(flat) => parts.push(Damage {
                flat: checked("damage", *flat, item, -LARGEST..=LARGEST)?,
                ..Damage::default()
            }),
            Amount::Dice(text) => parts.extend(parse(text, system).map_err(|error| placed(error, item))?),
        }
    }
    if parts.iter().flat_map(|part| &part.dice).map(|(count, _)| count.abs()).sum::<i64>() > MOST_DICE {
        return Err(placed(Diagnostic::limit("damage may have at most 1000 dice"), written));
    }
    if !(1..=MOST_PARTS).contains(&parts.len()) {
        return Err(error(written, "damage must be from 1 to 16 rolls, such as `2d8+4 slashing`"));
    }
    Ok(parts)
}

fn parse(typed: &str, system: System) -> Result<Vec<Damage>> {
    let text = typed.to_lowercase().replace(['−', '–', '—', '‑'], "-");
    let bad = |why: &str| {
        Diagnostic::error(format!("cannot read the damage `{typed}`: {why}"))
            .hint("damage looks like `2d8+4`, `2d8+4 slashing` or `1d8 piercing + 1d6 fire`")
    };
    let (mut parts, mut part, mut rest) = (Vec::new(), Damage::default(), text.trim());
    // Whether the part has a flat number yet, and where the parts start that no type has ended.
    let (mut has_flat, mut untyped) = (false, 0);
    let mut sign = if eat(&mut rest, '-') { -1 } else { 1 };
    eat(&mut rest, '+');
    loop {
        let count = number(&mut rest);
        let has_sides = |after: &&str| after.starts_with(|c: char| c.is_ascii_digit());
        if let Some(after) = rest.strip_prefix(['d', 'к', 'д', 'w']).filter(has_sides) {
            rest = after;
            let (count, sides) = (count.unwrap_or(1), number(&mut rest).unwrap_or(0));
            if count > MOST_DICE || sides > MOST_SIDES {
                return Err(Diagnostic::limit("damage may have at most 1000 dice, of at most 1000 sides"));
            }
            if count == 0 || sides == 0 {
                return Err(bad("it takes at least one die, with at least one side"));
            }
            // In `1d8+4 + 1d6 fire` only the last die is fire. A die that is taken off is a penalty, and stays.
            if has_flat && sign > 0 {
                parts.push(std::mem::take(&mut part));
                has_flat = false;
            }
            part.dice.push((sign * count, sides as u32));
        } else {
            let is_extra = ["persistent", "precision"].iter().any(|word| rest.trim_start().starts_with(word));
            if std::mem::replace(&mut has_flat, true) && is_extra {
                parts.push(std::mem::take(&mut part));
            }
            part.flat =
                part.flat.saturating_add(sign * count.ok_or_else(|| bad("dice or a number are missing"))?);
            if !(-LARGEST..=LARGEST).contains(&part.flat) {
                return Err(bad("a number may be at most 1000000"));
            }
        }
        let (words, after) = rest.split_at(rest.find(['+', '-', ',']).unwrap_or(rest.len()));
        if !words.chars().all(|c| c.is_alphabetic() || c.is_whitespace()) {
            return Err(bad(&format!("`{}` is not expected there", words.trim())));
        }
        for word in words.split_whitespace().filter(|&word| word != "damage") {
            match DAMAGE_TYPES.find(word, &unplaced(()), system)? {
                "persistent" => part.persistent = true,
                kind if part.kind.is_empty() => part.kind = kind.into(),
                _ => return Err(bad("one roll has one type")),
            }
        }
        if part.persistent && part.kind == "precision" {
            return Err(bad("precision damage cannot be persistent"));
        }
        rest = after;
        if rest.is_empty() || rest.starts_with(',') || !words.trim().is_empty() {
            // A weapon deals one physical type, so that may be named once, at the end.
            if covers("physical", &part.kind) && part.kind != "bleed" && !part.persistent {
                parts[untyped..].iter_mut().for_each(|earlier: &mut Damage| earlier.kind = part.kind.clone());
            }
            parts.push(std::mem::take(&mut part));
            (has_flat, untyped) = (false, parts.len());
        }
        if rest.is_empty() {
            return Ok(parts);
        }
        sign = if rest.starts_with('-') { -1 } else { 1 };
        rest = rest[1..].trim_start();
    }
}

fn eat(rest: &mut &str, wanted: char) -> bool {
    rest.strip_prefix(wanted).map(|after| *rest = after.trim_start()).is_some()
}

/// A number too large to hold comes out as the largest, which every limit refuses.
fn number(rest: &mut &str) -> Option<i64> {
    let (digits, after) = rest.split_at(rest.find(|c: char| !c.is_ascii_digit()).unwrap_or(rest.len()));
    *rest = after;
    (!digits.is_empty()).then(|| digits.parse().unwrap_or(i64::MAX))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn pasted_damage_is_read() {
        let first =
            Damage { dice: vec![(2, 8), (1, 6)], flat: -1, kind: "slashing".into(), persistent: false };
        let second = Damage { dice: vec![(1, 4)], flat: 0, kind: "fire".into(), persistent: true };
        let read = parse(" 2D8\u{a0}+ 1d6 − 1 Slashing + d4 persistent fire", System::Pf2e);
        assert_eq!(read, Ok(vec![first, second]));
    }

    #[test]
    fn a_type_does_not_reach_back_over_a_flat_number() {
        for (typed, meant) in [
            ("1d8+4 + 1d6 persistent bleed", "1d8+4 | 1d6 persistent bleed"),
            ("2d8+4+1d6 fire", "2d8+4 | 1d6 fire"),
            ("1d8 + 4 + 2 precision", "1d8+4 | 2 precision"),
            ("3 + 1d4 + 1d6 + 1 cold", "3 | 1d4+1d6+1 cold"),
            ("1d8+4 + 1d6 slashing", "1d8+4 slashing | 1d6 slashing"),
            ("1d8+4 - 1d4 fire", "1d8-1d4+4 fire"),
            ("2d8 + 1d6 - 1 slashing", "2d8+1d6-1 slashing"),
        ] {
            let parts: Vec<_> = parse(typed, System::Pf2e).unwrap().iter().map(Damage::to_string).collect();
            assert_eq!(parts.join(" | "), meant);
        }
    }

    #[test]
    fn doubtful_damage_is_refused() {
        for text in [
            "",
            "2d",
            "d0",
            "1d6 2",
            "1d6+",
            "4d6kh3",
            "1.5",
            "1d6*2",
            "1001d6",
            "2 d6",
            "1d6 fire cold",
            "99999999999999999999",
        ] {
            assert!(parse(text, System::Pf2e).is_err(), "{text}");
        }
    }
}
