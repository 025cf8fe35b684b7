//! A program that uses every item of the released library.

use oddsmith::{
    Budget, Error, ErrorKind, Format, Ladder, LadderQuestion, Number, Odds, Report, Request, Style,
    TableFile, View,
};

fn exact(number: Option<Number>) -> String {
    number.unwrap().exact().unwrap()
}

#[test]
fn programs() -> Result<(), Box<dyn std::error::Error + Send + Sync>> {
    let request: Request = Request::program("param n = 1; param b = 0; output \"x\": (n)d2 + b")
        .set("b", String::from("1"))
        .sweep("n", "1..2");
    let report: Report = request
        .clone()
        .exact()
        .run_within(&Budget::with_max_memory(1 << 26).on_progress(|_: &str, _: u64| {}))?;
    let odds: Odds = report.results().last().unwrap();
    assert_eq!(
        (report.results().len(), odds.name(), odds.subject(), odds.param("n")),
        (2, "x", None, Some("2".into()))
    );
    assert_eq!(
        [odds.mean(), odds.variance(), odds.chance("4"), odds.unlisted(), Some(odds.never_ends())].map(exact),
        ["4", "1/2", "1/2", "0", "0"]
    );
    let outcomes: Vec<(String, f64)> =
        odds.outcomes().map(|(value, chance)| (value, chance.to_f64())).collect();
    assert_eq!(outcomes, [("3".into(), 0.25), ("4".into(), 0.5), ("5".into(), 0.25)]);
    assert_eq!(request.clone().float().mean_only().run()?.result("x").unwrap().outcomes().len(), 0);
    assert_eq!(request.simulate(10).seed(2).run()?.result("x").unwrap().mean().unwrap().error(), None);

    let report = Request::named_programs([("a", "var n = 0; while n < 2 { n += d2 }; n")])
        .explain()
        .strategy()
        .run()?;
    let style = Style::default()
        .view(View::AtLeast)
        .view(View::AtMost)
        .view(View::Exactly)
        .full(true)
        .width(60)
        .color(false);
    assert!(report.warnings(&style)[0].starts_with("warning") && report.to_string().contains("9/4"));
    for format in [
        Format::Text,
        Format::Json,
        Format::Csv,
        Format::Markdown,
        Format::Latex,
        Format::Xlsx,
        Format::Dot,
        Format::Svg,
        Format::Png,
        Format::Html,
    ] {
        report.write(format, &style, std::io::sink())?;
    }
    Ok(())
}

#[test]
fn games() -> Result<(), Error> {
    let mean = |request: Request, name| Ok::<_, Error>(exact(request.run()?.result(name).unwrap().mean()));
    assert_eq!(mean(Request::death_saves(), "survives")?, "4761/8000");
    assert_eq!(mean(Request::dying().set("wounded", "3"), "survives")?, "0");
    let build = "system = \"dnd5e-2014\"\n[attacks.a]\nbonus = 0\ndamage = 10";
    assert_eq!(mean(Request::damage([("a", build)]).set("ac", "11"), "damage")?, "5");
    let walk = || [Ladder::file("walk", "top = 4\n[[bands]]\nfrom = 0\nto = 3\nwin = 1\nloss = 1")];
    assert_eq!(mean(Request::ladder(LadderQuestion::Climb, walk()), "games")?, "20");
    let table = |text: &str| TableFile::new("table.csv", text);
    let everyone = Request::ladder(LadderQuestion::Population, walk()).activity(table("1,5\n"));
    assert_eq!(everyone.run()?.result("position").unwrap().mean().unwrap().to_f64(), 0.5);
    for question in
        [LadderQuestion::Show, LadderQuestion::Ranks, LadderQuestion::Seasons, LadderQuestion::Fit(table(""))]
    {
        assert_eq!(
            Request::ladder(question, [Ladder::built_in("no such")]).run().unwrap_err().kind(),
            ErrorKind::Input
        );
    }
    Ok(())
}

#[test]
fn refusals() {
    let budget = Budget::default();
    let error: Error = Request::program("9^9^9^9").run_within(&budget).unwrap_err();
    assert!(error.kind() == ErrorKind::Limit && error.render(&Style::default()).contains(&error.to_string()));
    budget.clone().cancel();
    assert_eq!(Request::program("d6").run_within(&budget).unwrap_err().kind(), ErrorKind::Interrupted);
}
