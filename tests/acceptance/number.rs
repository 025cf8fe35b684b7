//! Numbers of a report, in arithmetic that shares nothing with the engine's.

use std::fs;

use num_rational::BigRational;
use num_traits::ToPrimitive;
use serde::Deserialize;
use serde_json::Value;

use crate::ROOT;
use crate::case::Checked;

/// The relative error that floating-point results aim at.
pub const AIM: f64 = 1e-9;
/// How far an expected decimal may itself be from the truth, relatively.
const SLACK: f64 = 1e-12;

#[derive(Deserialize)]
#[serde(untagged)]
pub enum Wanted {
    Exactly(String),
    About(f64),
}

pub struct Number {
    decimal: f64,
    pub exact: Option<BigRational>,
    /// Zero when exact, and `None` when the report says that it has no bound.
    pub error: Option<f64>,
}

impl Number {
    pub fn zero() -> Self {
        Self::whole(0)
    }

    fn whole(whole: i64) -> Self {
        Self { decimal: whole as f64, exact: Some(BigRational::from_integer(whole.into())), error: Some(0.0) }
    }

    pub fn read(cell: &Value) -> Checked<Self> {
        if let Some(whole) = cell.as_i64().or(cell.as_bool().map(i64::from)) {
            return Ok(Self::whole(whole));
        }
        if let Some(decimal) = cell.as_f64() {
            return Ok(Self { decimal, exact: None, error: None });
        }
        let decimal = cell["decimal"].as_f64().ok_or_else(|| format!("not a number: {cell}"))?;
        match (cell["exact"].as_str(), cell.get("error")) {
            (None, Some(error)) => Ok(Self { decimal, exact: None, error: error.as_f64() }),
            (Some(text), None) => {
                let exact: BigRational = text.parse()?;
                let distance = (exact.to_f64().ok_or("no double is near")? - decimal).abs();
                if exact.to_string() != text || distance > 1e-14 * decimal.abs() + 1e-300 {
                    return Err(format!("`exact` is not `decimal` in lowest terms: {cell}").into());
                }
                Ok(Self { decimal, exact: Some(exact), error: Some(0.0) })
            }
            _ => Err(format!("a number has either `exact` or `error`: {cell}").into()),
        }
    }

    pub fn plus(self, other: Self) -> Self {
        Self {
            decimal: self.decimal + other.decimal,
            exact: self.exact.zip(other.exact).map(|(a, b)| a + b),
            error: self.error.zip(other.error).map(|(a, b)| a + b),
        }
    }

    pub fn compare(&self, wanted: &Wanted, tolerance: f64) -> Checked<()> {
        match wanted {
            Wanted::Exactly(text) => {
                let fraction = match text.strip_prefix('@') {
                    Some(file) => fs::read_to_string(format!("{ROOT}/{file}"))?,
                    None => text.clone(),
                };
                let got = self.exact.as_ref().ok_or_else(|| format!("{} is not exact", self.decimal))?;
                if got.to_string() != fraction.trim() {
                    return Err(format!("wanted {fraction:.60}, got {got}").into());
                }
            }
            Wanted::About(wanted) => {
                let distance = (self.decimal - wanted).abs();
                if distance > tolerance * wanted.abs() {
                    return Err(format!("wanted {wanted}, got {}", self.decimal).into());
                }
                // A looser tolerance means that the expected value is too rough to judge a bound by.
                let error = self.error.unwrap_or(0.0);
                if tolerance <= AIM && distance > error + SLACK * wanted.abs() {
                    return Err(format!("claims an error of {error:e}, but is off by {distance:e}").into());
                }
            }
        }
        Ok(())
    }
}
