//! Throwing dice, one by one.

use oddsmith_core::notation::{Explosion, Modifier, Pick, Test};
use oddsmith_core::{Diagnostic, Rational, Result, Value};

use crate::operators::{count, length, number};
use crate::run::{Flow, Run, Stop};
use oddsmith_syntax::check::dice::stretch_starts;
use oddsmith_syntax::tree::{Dice, Expr, Sides};

/// A die's faces, as they were written.
enum Faces {
    UpTo(i64),
    Listed(Vec<Value>, Vec<Rational>),
}

/// A die with its modifiers.
struct Die {
    /// The faces that can come up, which leaves out those of `rr`: stretches of whole steps, each with its
    /// first face and its length. All the faces of a stretch pass the same tests.
    stretches: Vec<(Rational, u64)>,
    weights: Vec<Rational>,
    highest: Rational,
    modifiers: Vec<Modifier<Rational>>,
}

impl<'a> Run<'_, 'a> {
    pub fn roll(&mut self, dice: &'a Dice) -> Flow<Value> {
        let count = count(&self.value(&dice.count)?, "a number of dice")
            .map_err(|fault| fault.at(dice.count.span))?;
        let faces = self.faces(&dice.sides)?;
        let mut modifiers = Vec::new();
        for modifier in &dice.modifiers {
            let number = modifier.number().map_or(Ok(Rational::ZERO), |written| self.number(written))?;
            modifiers.push(modifier.try_map(|_| Flow::Ok(number.clone()))?);
        }
        self.throw_all(count, faces, modifiers)
    }

    fn number(&mut self, written: &'a Expr) -> Flow<Rational> {
        Ok(number(&self.value(written)?).map_err(|fault| fault.at(written.span))?)
    }

    fn faces(&mut self, sides: &'a Sides) -> Flow<Faces> {
        let written = match sides {
            Sides::Number(sides) => return Ok(Faces::UpTo(whole_sides(self.number(sides)?)?)),
            Sides::Faces(written) => written,
        };
        let (mut faces, mut weights) = (Vec::new(), Vec::new());
        for (face, weight) in written {
            faces.push(self.value(face)?);
            weights.push(self.number(weight)?);
        }
        if weights.iter().any(Rational::is_negative) || weights.iter().all(Rational::is_zero) {
            return Err(Diagnostic::error("the weights of a die cannot be negative, or all 0").into());
        }
        Ok(Faces::Listed(faces, weights))
    }

    // Not inlined, so that its locals are not on the stack while the parts of a term are evaluated.
    #[inline(never)]
    fn throw_all(&mut self, count: u64, faces: Faces, modifiers: Vec<Modifier<Rational>>) -> Flow<Value> {
        if count == 1 && modifiers.is_empty() {
            let face = match faces {
                Faces::UpTo(sides) => self.chance.below(sides as u64).map(|face| (face as i64 + 1).into()),
                Faces::Listed(faces, weights) => self.chance.pick(&weights).map(|at| faces[at].clone()),
            };
            return face.ok_or(Stop::Capped);
        }
        let die = Die::new(faces, modifiers)?;
        let mut pool = Vec::new();
        self.budget.foresee("these dice", count as f64 * size_of::<Rational>() as f64)?;
        for _ in 0..count {
            self.throw_with_extras(&die, &mut pool)?;
        }
        Ok(die.total(pool)?.into())
    }

    /// Adds one die to the pool, and whatever its explosions bring.
    fn throw_with_extras(&mut self, die: &Die, pool: &mut Vec<Rational>) -> Flow<()> {
        let mut face = self.throw_with_reroll(die)?;
        let mut value = face.clone();
        while let Some(explosion) = die.explosion(&face) {
            face = self.throw_with_reroll(die)?;
            match explosion {
                Explosion::Joins => {
                    self.budget.foresee("these dice", 2.0 * size_of_val(&pool[..]) as f64)?;
                    pool.push(std::mem::replace(&mut value, face.clone()));
                }
                Explosion::Compounds => value = &value + &face,
                Explosion::Penetrates => value = &(&value + &face) - &Rational::ONE,
            }
        }
        pool.push(value);
        Ok(())
    }

    fn throw_with_reroll(&mut self, die: &Die) -> Flow<Rational> {
        let face = self.throw(die)?;
        let again =
            die.modifiers.iter().any(|m| matches!(m, Modifier::RerollOnce(test) if passes(test, &face)));
        if again { self.throw(die) } else { Ok(face) }
    }

    fn throw(&mut self, die: &Die) -> Flow<Rational> {
        self.step(1)?;
        let at =
            if die.weights.len() == 1 { 0 } else { self.chance.pick(&die.weights).ok_or(Stop::Capped)? };
        let (first, length) = &die.stretches[at];
        let offset = self.chance.below(*length).ok_or(Stop::Capped)?;
        Ok(first + &(offset as i64).into())
    }
}

fn whole_sides(sides: Rational) -> Result<i64> {
    match sides.to_i64() {
        Some(sides @ 1..) => Ok(sides),
        None if sides.is_whole() && !sides.is_negative() => {
            Err(Diagnostic::limit("a die with 2^63 sides or more cannot be sampled"))
        }
        _ => Err(Diagnostic::error(format!("a die cannot have {} sides", Value::from(sides).brief()))),
    }
}

fn passes(test: &Test<Rational>, face: &Rational) -> bool {
    test.comparison.holds(face.cmp(&test.number))
}

impl Die {
    fn new(faces: Faces, modifiers: Vec<Modifier<Rational>>) -> Result<Self> {
        let (highest, mut stretches) = match faces {
            Faces::UpTo(sides) => (sides.into(), Self::numbered(sides, &modifiers)),
            Faces::Listed(faces, weights) => {
                let faces = faces.into_iter().map(|face| match face {
                    Value::Number(face) => Ok(face),
                    other => Err(Diagnostic::error(format!("the face {} is not a number", other.brief()))
                        .hint("such faces go only on one die without modifiers; for several, use `pool(3, d{…})`")),
                });
                let faces = faces.collect::<Result<Vec<_>>>()?;
                let highest = faces.iter().max().cloned().unwrap_or(Rational::ZERO);
                (highest, faces.into_iter().map(|face| (face, 1)).zip(weights).collect())
            }
        };
        stretches.retain(|((face, _), weight)| {
            !weight.is_zero()
                && !modifiers.iter().any(|m| matches!(m, Modifier::RerollAll(test) if passes(test, face)))
        });
        let (stretches, weights) = stretches.into_iter().unzip();
        let die = Self { stretches, weights, highest, modifiers };
        if die.stretches.iter().all(|(face, _)| die.explosion(face).is_some()) {
            return Err(Diagnostic::error("this roll never ends").label("every face is rerolled or explodes"));
        }
        Ok(die)
    }

    /// The faces from 1 to `sides` as stretches, each with its weight.
    fn numbered(sides: i64, modifiers: &[Modifier<Rational>]) -> Vec<((Rational, u64), Rational)> {
        let highest = Rational::from(sides);
        let cuts = modifiers.iter().filter_map(|modifier| match modifier {
            Modifier::RerollAll(test) | Modifier::Explode(_, Some(test)) => Some(&test.number),
            Modifier::Explode(_, None) => Some(&highest),
            _ => None,
        });
        let starts: Vec<_> = stretch_starts(&highest, cuts).iter().filter_map(Rational::to_i64).collect();
        let lasts = starts.iter().skip(1).map(|next| next - 1).chain([sides]);
        let lengths = starts.iter().zip(lasts).map(|(&first, last)| (first, last - first + 1));
        lengths.map(|(first, length)| ((first.into(), length as u64), length.into())).collect()
    }

    fn meets(&self, test: &Option<Test<Rational>>, face: &Rational) -> bool {
        test.as_ref().map_or_else(|| *face >= self.highest, |test| passes(test, face))
    }

    fn explosion(&self, face: &Rational) -> Option<Explosion> {
        self.modifiers.iter().find_map(|modifier| match modifier {
            Modifier::Explode(kind, test) if self.meets(test, face) => Some(*kind),
            _ => None,
        })
    }

    /// What a thrown pool comes to: `min` and `max`, then keeping and dropping, then the sum or the count.
    fn total(&self, mut pool: Vec<Rational>) -> Result<Rational> {
        pool.iter_mut().for_each(|die| self.bound(die));
        let kept = self.kept(&mut pool)?;
        if !self.modifiers.iter().any(|modifier| matches!(modifier, Modifier::Count(_))) {
            return kept.iter().try_fold(Rational::ZERO, |sum, die| (&sum + die).limited());
        }
        let score = |die| {
            let hits =
                self.modifiers.iter().any(|m| matches!(m, Modifier::Count(test) if self.meets(test, die)));
            let fails =
                self.modifiers.iter().any(|m| matches!(m, Modifier::Deduct(test) if passes(test, die)));
            i64::from(hits) - i64::from(fails)
        };
        Ok(kept.iter().map(score).sum::<i64>().into())
    }

    fn bound(&self, die: &mut Rational) {
        for modifier in &self.modifiers {
            if let Modifier::Min(low) = modifier {
                *die = low.max(die).clone();
            }
        }
        for modifier in &self.modifiers {
            if let Modifier::Max(high) = modifier {
                *die = high.min(die).clone();
            }
        }
    }

    fn kept<'p>(&self, pool: &'p mut [Rational]) -> Result<&'p [Rational]> {
        if self.modifiers.iter().any(|modifier| matches!(modifier, Modifier::Pick(..))) {
            pool.sort_unstable();
        }
        let mut rising = &*pool;
        for modifier in &self.modifiers {
            let Modifier::Pick(pick, count) = modifier else { continue };
            let count = length(&count.clone().into(), "a number of dice to keep or drop")?.min(rising.len());
            rising = match pick {
                Pick::KeepHighest => &rising[rising.len() - count..],
                Pick::KeepLowest => &rising[..count],
                Pick::DropHighest => &rising[..rising.len() - count],
                Pick::DropLowest => &rising[count..],
            };
        }
        Ok(rising)
    }
}
