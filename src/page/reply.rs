//! A reply to the page.

use oddsmith::{BUILTINS, Budget, Code, Domain, Error, Example, Format, Param, Report, Section};
use serde_json::{Value, json};

use super::look::{self, Look};

/// A browser that is given more stops responding.
const MOST_MARKUP: usize = 12 << 20;

/// Finds the text of a file that the page sent.
pub type Texts<'a> = &'a dyn Fn(&str) -> Option<&'a str>;

pub fn of(report: &Report, look: &Look, texts: Texts, budget: &Budget) -> Result<Value, Error> {
    let too_long = |hint| Err(Error::new(Code::Limit, "the answer is too long to show").with_hint(hint));
    let format = match look.format {
        look::Format::Csv => Format::Csv,
        look::Format::Json => Format::Json,
        look::Format::Pieces => {
            let sections = report.sections(&look.style(), &look.without())?;
            if sections.iter().map(|section| section.html.len()).sum::<usize>() > MOST_MARKUP {
                return too_long("turn off “All rows”, ask for less, or download it as CSV");
            }
            let piece = |Section { kind, id, name, html, .. }| json!({ "kind": look::name_of(kind), "id": id, "name": name, "html": html });
            let warnings = Vec::from_iter(report.diagnostics().map(|warning| problem(&warning, texts)));
            return Ok(
                json!({ "pieces": Vec::from_iter(sections.into_iter().map(piece)), "warnings": warnings }),
            );
        }
    };
    // The text is held three times over, and digits take more room than numbers.
    if report.memory() > budget.max_memory() / 30 {
        return too_long("ask for less, or use the command line, which writes it row by row");
    }
    let mut bytes = Vec::new();
    report
        .write(format, &look.style(), &mut bytes)
        .map_err(|cause| Error::new(Code::File, cause.to_string()))?;
    Ok(json!({ "text": String::from_utf8_lossy(&bytes) }))
}

/// The library's JSON, with a `place` in the UTF-16 units that a browser counts.
pub fn problem(error: &Error, texts: Texts) -> Value {
    let mut problem: Value =
        serde_json::from_str(&error.to_json(&Look::default().style())).expect("it is JSON");
    let (text, span) = (problem["file"].as_str().and_then(texts).unwrap_or_default(), &problem["span"]);
    let units = |end: &str| {
        let letters = span[end].as_u64()? as usize;
        Some(letters + text.chars().take(letters).filter(|letter| letter.len_utf16() > 1).count())
    };
    problem["place"] = units("start")
        .map(|start| json!({ "start": start, "end": units("end"), "line": span["line"] }))
        .into();
    problem
}

pub fn params(params: &[Param]) -> Value {
    let described = |param: &Param| {
        let (domain, range) = match param.domain() {
            Domain::Switch => ("switch", None),
            Domain::Whole(range) => ("whole", Some([range.start(), range.end()])),
            Domain::Chance => ("chance", None),
            Domain::Number => ("number", None),
            _ => ("text", None),
        };
        let choices = if let Domain::Choice(words) = param.domain() { Some(words) } else { None };
        json!({
            "name": param.name(), "label": param.label(), "help": param.help(), "usual": param.written_default(),
            "example": param.example(), "domain": domain, "range": range, "choices": choices,
        })
    };
    json!({ "params": Vec::from_iter(params.iter().map(described)) })
}

pub fn catalog() -> Value {
    let sample =
        |own: Example, about: &str| json!({ "name": own.name(), "about": about, "text": own.text() });
    let examples = |is_wanted: fn(&str) -> bool| {
        Vec::from_iter(
            Example::all().filter(|own| is_wanted(own.name())).map(|own| sample(own, &own.about())),
        )
    };
    json!({ "catalog": {
        "functions": Vec::from_iter(BUILTINS.iter().map(|own| json!({ "name": own.name, "text": own.usage(), "about": own.sentence }))),
        "programs": examples(|name| !name.contains('/')),
        "builds": examples(|name| name.starts_with("builds/")),
        "baselines": examples(|name| name.starts_with("baselines/")),
        "ladders": Vec::from_iter(Example::built_in_ladders().map(|own| sample(own, own.name()))),
    } })
}

#[cfg(test)]
mod tests {
    #[test]
    fn places_count_as_a_browser_does() {
        let text = "# 🎲к\nx";
        let problem = super::problem(&oddsmith::Request::program(text).run().unwrap_err(), &|_| Some(text));
        assert_eq!(problem["place"], serde_json::json!({ "start": 6, "end": 7, "line": 2 }));
    }
}
