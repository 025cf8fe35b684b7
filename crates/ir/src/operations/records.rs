//! The operations on records.

use oddsmith_core::{Budget, Diagnostic, List, Record, Result, Value};

use super::kinds::expected;

pub fn build(names: &List, values: Vec<Value>, budget: &Budget) -> Result<Value> {
    budget.foresee("this record", values.iter().map(|value| value.bytes() as f64).sum())?;
    Ok(Value::Record(Record { names: names.clone(), values: List::new(values)? }))
}

/// Takes a record and a name, and gives that field. With a value too, it gives the record with the field replaced.
pub fn apply(args: &[Value], budget: &Budget) -> Result<Value> {
    let Value::Record(Record { names, values }) = &args[0] else {
        return Err(has_no_fields(&args[0], &args[1]));
    };
    let at = position(names, &args[1])?;
    let Some(new) = args.get(2) else { return Ok(values[at].clone()) };
    let mut values = values.to_vec();
    values[at] = new.clone();
    build(names, values, budget)
}

pub fn has_no_fields(value: &Value, name: &Value) -> Diagnostic {
    let error = expected(&format!("a record with the field `{}`", name.plain()), value);
    match value {
        Value::List(_) => error.hint(format!("take an item first, as in `xs[0].{}`", name.plain())),
        _ => error,
    }
}

pub fn position(names: &List, name: &Value) -> Result<usize> {
    names.iter().position(|own| own == name).ok_or_else(|| {
        let (known, name) = (Vec::from_iter(names.iter().map(Value::plain)), name.plain());
        let listed = Vec::from_iter(known.iter().take(12).map(|name| format!("`{name}`"))).join(", ");
        Diagnostic::error(format!("this record has no field `{name}`"))
            .coded(oddsmith_core::Code::UnknownName)
            .note(format!("its fields are {listed}{}", if known.len() > 12 { " and more" } else { "" }))
            .suggest(&name, known.iter().map(String::as_str))
    })
}
