//! The published JSON Schema.

use serde_json::Value;

use crate::{reports, worked};

#[test]
fn reports_follow_the_schema() {
    let schema = serde_json::from_str(include_str!("../../../../docs/report.schema.json")).unwrap();
    let (mut schemas, mut compiler) = (boon::Schemas::new(), boon::Compiler::new());
    compiler.add_resource("urn:oddsmith:report", schema).unwrap();
    let index = compiler.compile("urn:oddsmith:report", &mut schemas).unwrap();
    let all = [
        reports::exact(),
        reports::approximate(),
        reports::cut_off(),
        reports::never_ends(),
        reports::sampled(),
        reports::mean_only(),
        reports::tabled(),
        worked::death_saves(),
        worked::awkward(),
    ];
    for report in all {
        let mut bytes = Vec::new();
        oddsmith_report::json::write(&report, &Default::default(), &mut bytes).unwrap();
        let mut json: Value = serde_json::from_slice(&bytes).unwrap();
        schemas.validate(&json, index).unwrap_or_else(|error| panic!("{error:#}"));
        assert_eq!(
            json["working"][0]["title"].as_str(),
            report.working.first().map(|working| &*working.title)
        );
        if let Some(number) = json.pointer_mut("/results/0/never_ends") {
            number["error"] = 0.into();
            number["exact"] = "0".into();
            assert!(schemas.validate(&json, index).is_err(), "a number is exact or approximate, never both");
        }
    }
}
