//! Turns any bytes into a request, and answers it under a small budget. The fuzzer uses this too.
//!
//! The first line has a command and its options, between `|`s: `dpr|damage=2d6|~ac=1..3|explain`, where `~`
//! sweeps. The rest is its program, build, ladder or table.

use std::sync::mpsc::channel;
use std::time::Duration;
use std::{io, thread};

use oddsmith::{Budget, Dialect, ErrorKind, Format, Ladder, LadderQuestion, Request, Style, TableFile};

fn request(bytes: &[u8]) -> (Request, Format) {
    let (first, rest) = bytes.split_at(bytes.iter().position(|&byte| byte == b'\n').unwrap_or(bytes.len()));
    let (first, text) = (String::from_utf8_lossy(first), String::from_utf8_lossy(rest));
    let file = (!rest.trim_ascii().is_empty()).then_some(("file", &*text));
    let usual = || Ladder::built_in("hearthstone-2014");
    let ladder =
        |question| Request::ladder(question, [file.map_or_else(usual, |_| Ladder::file("file", &*text))]);
    let table = || TableFile::new("table", rest.get(1..).unwrap_or_default());
    let mut words = first.split('|');
    let request = match words.next().unwrap_or_default() {
        "death-saves" => Request::death_saves(),
        "dying" => Request::dying(),
        "dpr" => Request::damage(file),
        "show" => ladder(LadderQuestion::Show),
        "climb" => ladder(LadderQuestion::Climb),
        "ranks" => ladder(LadderQuestion::Ranks),
        "population" => ladder(LadderQuestion::Population),
        "seasons" => ladder(LadderQuestion::Seasons),
        "fit" => Request::ladder(LadderQuestion::Fit(table()), [usual()]),
        "activity" => Request::ladder(LadderQuestion::Population, [usual()]).activity(table()),
        "anydice" => Request::anydice(&*text),
        name => {
            let dialects = Dialect::ALL.iter().copied().filter(|own| own.name() == name);
            dialects.fold(Request::program(&*text), Request::dialect)
        }
    };
    words.fold((request, Format::Text), |(request, format), word| match (word, word.split_once('=')) {
        ("exact", _) => (request.exact(), format),
        ("float", _) => (request.float(), format),
        ("mean", _) => (request.mean_only(), format),
        ("explain", _) => (request.explain(), format),
        ("strategy", _) => (request.strategy(), format),
        ("simulate", _) => (request.simulate(20), format),
        ("json", _) => (request, Format::Json),
        ("csv", _) => (request, Format::Csv),
        ("latex", _) => (request, Format::Latex),
        ("markdown", _) => (request, Format::Markdown),
        ("xlsx", _) => (request, Format::Xlsx),
        ("dot", _) => (request, Format::Dot),
        ("png", _) => (request, Format::Png),
        ("html", _) => (request, Format::Html),
        (_, Some(("formula", name))) => (request.formula(name), format),
        (_, Some(("table", name))) => (request.table(name), format),
        (_, Some(("baseline", name))) => (request.baseline(name), format),
        (_, Some((name, values))) if name.starts_with('~') => (request.sweep(&name[1..], values), format),
        (_, Some((name, value))) => (request.set(name, value), format),
        _ => (request, format),
    })
}

/// The work is cancelled after `time`.
pub fn answer(bytes: &[u8], time: Duration) -> Result<(), ErrorKind> {
    let ((request, format), style) = (request(bytes), Style::default());
    let budget = Budget::with_max_memory(20_000_000);
    let (done, waiting) = channel::<()>();
    let watched = budget.clone();
    thread::spawn(move || {
        let _ = waiting.recv_timeout(time);
        watched.cancel();
    });
    let report = request.run_within(&budget).map_err(|error| {
        assert!(error.render(&style).starts_with("error: ") && !error.to_json(&style).contains('\n'));
        error.kind()
    })?;
    drop(done);
    report.warnings(&style);
    let refusal = |cause: io::Error| cause.downcast::<oddsmith::Error>().expect("a sink never fails").kind();
    report.write(format, &style, io::sink()).map_err(refusal)
}
