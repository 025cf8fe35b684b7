//! Dice terms that are wrong as written. Computed numbers are checked when they are known.

use oddsmith_core::notation::{Explosion, Modifier, Test};
use oddsmith_core::{Diagnostic, Rational, Result, Span, Value};

use crate::grammar::tree::{Dice, Expr, ExprKind, Sides};

pub fn check(dice: &Dice, span: Span) -> Result<()> {
    combination(&dice.modifiers).map_err(|error| error.at(span))?;
    if written(&dice.count).is_some_and(|count| !count.is_whole() || count.is_negative()) {
        return Err(Diagnostic::error("a number of dice must be whole and not negative").at(dice.count.span));
    }
    let numbers = dice.modifiers.iter().filter_map(|modifier| written(modifier.number()?));
    let faces = match &dice.sides {
        Sides::Number(sides) => match written(sides) {
            Some(sides) if !sides.is_whole() || *sides < Rational::ONE => {
                return Err(Diagnostic::error(format!("a die cannot have {sides} sides")).at(span).hint(
                    "a die has a whole number of sides, at least 1; for other faces, list them: `d{0, 1}`",
                ));
            }
            Some(sides) => Some([stretch_starts(sides, numbers), vec![sides.clone()]].concat()),
            None => None,
        },
        Sides::Faces(faces) if faces.is_empty() => {
            return Err(Diagnostic::error("a die needs at least one face")
                .at(span)
                .hint("list them: `d{1, 1, 2}`"));
        }
        Sides::Faces(faces) => faces.iter().map(|(face, _)| written(face).cloned()).collect(),
    };
    faces.map_or(Ok(()), |faces| tests(&dice.modifiers, &faces, span))
}

/// Cuts the faces from 1 to `sides` into stretches whose faces all compare alike with each of `numbers`,
/// and gives the first face of each, rising. Thus a huge die costs no more than a small one.
pub fn stretch_starts<'a>(sides: &Rational, numbers: impl Iterator<Item = &'a Rational>) -> Vec<Rational> {
    let cuts = numbers.flat_map(|number| [number.floor(), &number.floor() + &Rational::ONE]);
    let mut starts: Vec<_> = cuts.filter(|cut| Rational::ONE < *cut && cut <= sides).collect();
    starts.push(Rational::ONE);
    starts.sort();
    starts.dedup();
    starts
}

fn written(value: &Expr) -> Option<&Rational> {
    if let ExprKind::Constant(Value::Number(number)) = &value.kind { Some(number) } else { None }
}

fn combination(modifiers: &[Modifier<Expr>]) -> Result<()> {
    let mut kinds = modifiers.iter().filter_map(|modifier| match modifier {
        Modifier::Explode(kind, _) => Some(kind),
        _ => None,
    });
    if kinds.next().is_some_and(|first| kinds.any(|kind| kind != first)) {
        return Err(
            Diagnostic::error("these dice explode in two ways").hint("keep one of `!`, `!!` and `!p`")
        );
    }
    if modifiers.iter().any(|modifier| matches!(modifier, Modifier::Deduct(_)))
        && !modifiers.iter().any(|modifier| matches!(modifier, Modifier::Count(_)))
    {
        return Err(Diagnostic::error("`df` needs `cs`")
            .note("`df` takes failures off a count of successes")
            .hint("say which dice succeed, as in `5d10cs>=8df1`"));
    }
    Ok(())
}

/// Refuses rerolls and explosions that no face meets, or that every face does.
fn tests(modifiers: &[Modifier<Expr>], faces: &[Rational], span: Span) -> Result<()> {
    let passes = |test: &Test<Expr>, face: &Rational| {
        written(&test.number).map(|n| test.comparison.holds(face.cmp(n)))
    };
    for modifier in modifiers {
        let (test, verb) = match modifier {
            Modifier::RerollOnce(test) | Modifier::RerollAll(test) => (test, "be rerolled"),
            Modifier::Explode(_, Some(test)) => (test, "explode"),
            _ => continue,
        };
        if faces.iter().all(|face| passes(test, face) == Some(false)) {
            let error = Diagnostic::error(format!("no face of these dice can {verb}"))
                .at(test.number.span)
                .label("no face passes this test")
                .note("a test directly after a modifier applies to each die, not to the total");
            let Modifier::Explode(kind, _) = modifier else {
                return Err(error.hint("name a face that the dice have, as in `2d6ro1` or `2d6ro<=2`"));
            };
            let sign = match kind {
                Explosion::Joins => "!",
                Explosion::Compounds => "!!",
                Explosion::Penetrates => "!p",
            };
            let number = written(&test.number).map(Rational::to_string).unwrap_or_default();
            let error =
                error.hint(format!("to compare the total, put spaces after the dice: `{sign} >= {number}`"));
            // Only a die that adds up its own explosions can pass its highest face.
            return Err(match kind {
                Explosion::Joins => error,
                _ => error.hint(format!("to count the dice that reach {number}, write `{sign}cs>={number}`")),
            });
        }
    }
    let highest = faces.iter().max();
    let rerolls = |face: &Rational| {
        modifiers
            .iter()
            .any(|modifier| matches!(modifier, Modifier::RerollAll(test) if passes(test, face) == Some(true)))
    };
    let explodes = |face: &Rational| {
        modifiers.iter().any(|modifier| match modifier {
            Modifier::Explode(_, Some(test)) => passes(test, face) == Some(true),
            Modifier::Explode(_, None) => Some(face) == highest,
            _ => false,
        })
    };
    let label = if faces.iter().all(rerolls) {
        "every face is rerolled"
    } else if faces.iter().all(|face| rerolls(face) || explodes(face)) {
        "every face that can come up explodes"
    } else {
        return Ok(());
    };
    Err(Diagnostic::error("this roll never ends")
        .at(span)
        .label(label)
        .hint("leave at least one face that stands"))
}
