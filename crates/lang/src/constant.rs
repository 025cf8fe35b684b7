//! Constants as they are typed in options.

use std::borrow::Cow;

use oddsmith_engine::{Diagnostic, Result, Value};

use crate::syntax::parse_expression;
use crate::syntax::tree::{Expr, ExprKind, Operator};

/// Reads one literal: a number (`-3`, `0.55`, `0,55`, `55%`, `11/20`), a boolean, quoted text, or a list of those.
pub fn constant(text: &str) -> Result<Value> {
    let (value, _) = parse_expression(&with_decimal_point(text)?, None)?;
    literal(&value)
}

/// `0,55` as `0.55`. Only a lone number is changed: in a list, a comma separates.
pub(crate) fn with_decimal_point(text: &str) -> Result<Cow<'_, str>> {
    let digits = |part: &str| !part.is_empty() && part.bytes().all(|byte| byte.is_ascii_digit());
    match text.trim().trim_start_matches(['-', '+', '−']).trim_end_matches('%').split_once(',') {
        Some((whole, part)) if digits(whole) && digits(part) => {
            let decimal = text.replace(',', ".");
            // `1,500` is 1500 in some countries and 1.5 in others.
            if part.len() == 3 && whole.bytes().any(|digit| digit != b'0') {
                let error =
                    Diagnostic::error(format!("the comma in `{}` can be read in two ways", text.trim()));
                let thousands = text.replace(',', "");
                return Err(error.hint(format!("write `{}` or `{}`", thousands.trim(), decimal.trim())));
            }
            Ok(decimal.into())
        }
        _ => Ok(text.into()),
    }
}

fn literal(value: &Expr) -> Result<Value> {
    let refusal = || {
        Diagnostic::error("expected a constant")
            .at(value.span)
            .hint("write a number (`3`, `0.55`, `55%`, `11/20`), `true`, `false`, text in quotes, or a list")
    };
    match &value.kind {
        ExprKind::Constant(constant) => Ok(constant.clone()),
        ExprKind::List(items) => Value::list(items.iter().map(literal).collect::<Result<_>>()?),
        ExprKind::Chain(top, rest) => match (&top.kind, &rest[..]) {
            (
                ExprKind::Constant(Value::Number(top)),
                [(Operator::Divide, Expr { kind: ExprKind::Constant(Value::Number(bottom)), span })],
            ) => {
                let ratio =
                    top.checked_div(bottom).ok_or_else(|| Diagnostic::error("division by zero").at(*span))?;
                Ok(ratio.limited()?.into())
            }
            _ => Err(refusal()),
        },
        _ => Err(refusal()),
    }
}
