//! Damage as players write it: `2d8+4 slashing`, `1d6 persistent fire`, `1d8 piercing + 1d6 cold`.

use oddsmith_core::{Diagnostic, Result};

use toml::Spanned;

use super::levels::{Level, product};
use super::names::{DAMAGE_TYPES, LARGEST, QUALITIES, checked, quality};
use super::written::{Amount, unplaced};
use crate::combat::build::{Damage, System, covers};
use crate::toml_text::{error, placed};

const MOST_DICE: i64 = 1000;
const MOST_SIDES: i64 = 1000;
const MOST_PARTS: usize = 16;

/// The answer is not empty.
pub fn read(written: &Spanned<Vec<Spanned<Amount>>>, system: System, level: Level) -> Result<Vec<Damage>> {
    let mut parts = Vec::new();
    for item in written.get_ref() {
        match item.get_ref() {
            Amount::Flat(flat) => parts.push(Damage {
                flat: checked("damage", *flat, item, -LARGEST..=LARGEST)?,
                ..Damage::default()
            }),
            Amount::Dice(text) => {
                parts.extend(parse(text, system, level).map_err(|error| placed(error, item))?)
            }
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

/// The text without what only a stat block adds: `Hit: 11 (2d6 + 4) slashing damage plus 3 (1d6) fire damage.`
fn plain(typed: &str) -> String {
    let mut text =
        Vec::from_iter(typed.to_lowercase().split_whitespace()).join(" ").replace(['−', '–', '—', '‑'], "-");
    let joined =
        [(", plus ", ", "), (", and ", ", "), (" plus ", ", "), (" and ", ", "), ("cold iron", "coldiron")];
    for (written, meant) in
        joined.into_iter().chain([("cold-iron", "coldiron"), ("ghost touch", "ghosttouch")])
    {
        text = text.replace(written, meant);
    }
    let (mut plain, mut rest) = (String::new(), text.trim_start_matches("hit:").trim_end_matches('.'));
    while let Some((before, after)) = rest.split_once('(') {
        let is_dice = |inner: &str| {
            inner.contains('d') && inner.chars().all(|own| own.is_ascii_digit() || "d+- ".contains(own))
        };
        match after.split_once(')').filter(|(inner, _)| is_dice(inner)) {
            Some((inner, after)) => {
                plain.extend([before.trim_end().trim_end_matches(|own: char| own.is_ascii_digit()), inner]);
                rest = after;
            }
            None => (plain, rest) = (plain + before + "(", after),
        }
    }
    plain + rest
}

fn parse(typed: &str, system: System, level: Level) -> Result<Vec<Damage>> {
    let text = plain(typed);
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
        let (written, after) = rest.split_at(product(rest));
        let is_worked_out = written.contains(['l', '(']);
        let count = match is_worked_out {
            true => {
                rest = if after.trim_start().starts_with('d') { after.trim_start() } else { after };
                Some(level.whole(written)?)
            }
            false => number(&mut rest),
        };
        let has_sides = |after: &&str| after.starts_with(|c: char| c.is_ascii_digit());
        if let Some(after) = rest.strip_prefix(['d', 'к', 'д', 'w']).filter(has_sides) {
            rest = after;
            let (count, sides) = (count.unwrap_or(1), number(&mut rest).unwrap_or(0));
            if count > MOST_DICE || sides > MOST_SIDES {
                return Err(Diagnostic::limit("damage may have at most 1000 dice, of at most 1000 sides"));
            }
            if count < i64::from(!is_worked_out) || sides == 0 {
                return Err(bad("it takes at least one die, with at least one side"));
            }
            // In `1d8+4 + 1d6 fire` only the last die is fire. A die that is taken off is a penalty, and stays.
            if has_flat && sign > 0 {
                parts.push(std::mem::take(&mut part));
                has_flat = false;
            }
            part.dice.extend((count > 0).then_some((sign * count, sides as u32)));
        } else {
            let words = rest.split(['+', '-', ',']).next().unwrap_or_default();
            let is_extra =
                ["persistent", "precision"].iter().any(|word| words.trim_start().starts_with(word))
                    || words.contains("splash");
            if std::mem::replace(&mut has_flat, true) && is_extra {
                parts.push(std::mem::take(&mut part));
            }
            part.flat = part.flat.saturating_add(
                count.ok_or_else(|| bad("dice or a number are missing"))?.saturating_mul(sign),
            );
            if !(-LARGEST..=LARGEST).contains(&part.flat) {
                return Err(bad("a number may be at most 1000000"));
            }
        }
        let (words, after) = rest.split_at(rest.find(['+', '-', ',']).unwrap_or(rest.len()));
        if !words.chars().all(|c| c.is_alphabetic() || c.is_whitespace()) {
            return Err(bad(&format!("`{}` is not expected there", words.trim())));
        }
        for word in words.split_whitespace().filter(|&word| word != "damage") {
            let is_pf2e = system == System::Pf2e;
            let word = [("b", "bludgeoning"), ("p", "piercing"), ("s", "slashing")]
                .into_iter()
                .find(|own| own.0 == word)
                .map_or(word, |own| own.1);
            match (word, quality(word, &unplaced(()), system)) {
                (_, Ok(quality)) => part.qualities.push(quality),
                ("persistent", _) if is_pf2e => part.persistent = true,
                ("splash", _) if is_pf2e => part.splash = true,
                ("persistent" | "splash", _) => {
                    return Err(bad(&format!("{word} damage belongs to Pathfinder 2e")));
                }
                (_, Err(foreign)) if QUALITIES.has(word) => return Err(foreign),
                _ if part.kind.is_empty() => {
                    part.kind = DAMAGE_TYPES.find(word, &unplaced(()), system)?.into()
                }
                _ => {
                    return Err(DAMAGE_TYPES
                        .find(word, &unplaced(()), system)
                        .err()
                        .unwrap_or_else(|| bad("one roll has one type")));
                }
            }
        }
        if part.splash && (part.persistent || part.kind == "precision") {
            return Err(bad("splash damage cannot be persistent or precision damage"));
        }
        if part.persistent && part.kind == "precision" {
            return Err(bad("precision damage cannot be persistent"));
        }
        rest = after;
        if rest.is_empty() || rest.starts_with(',') || !words.trim().is_empty() {
            // A weapon deals one physical type, so that may be named once, at the end.
            if covers("physical", &part.kind) && part.kind != "bleed" && !part.persistent && !part.splash {
                let named = |earlier: &mut Damage| {
                    (earlier.kind, earlier.qualities) = (part.kind.clone(), part.qualities.clone())
                };
                parts[untyped..].iter_mut().for_each(named);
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

    fn parse(text: &str, system: System) -> Result<Vec<Damage>> {
        super::parse(text, system, Level(None))
    }

    #[test]
    fn pasted_damage_is_read() {
        let first =
            Damage { dice: vec![(2, 8), (1, 6)], flat: -1, kind: "slashing".into(), ..Damage::default() };
        let second =
            Damage { dice: vec![(1, 4)], kind: "fire".into(), persistent: true, ..Damage::default() };
        let read = parse(" 2D8\u{a0}+ 1d6 − 1 Slashing + d4 persistent fire", System::Pf2e);
        assert_eq!(read, Ok(vec![first, second]));
    }

    #[test]
    fn a_type_does_not_reach_back_over_a_flat_number() {
        for (typed, meant) in [
            ("1d8+4 + 1d6 persistent bleed", "1d8+4 | 1d6 persistent bleed"),
            (
                "1d8+4 Cold Iron S plus 1d6 plus 1 fire splash damage",
                "1d8+4 cold-iron slashing | 1d6 | 1 fire splash",
            ),
            ("Hit: 11 (2d6 + 4) slashing damage plus 3 (1d6) fire damage.", "2d6+4 slashing | 1d6 fire"),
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
