//! `dpr` against the same rules written as programs, and how its options meet a build file.

use oddsmith::{Format, Report, Request, Style};
use serde_json::{Value, json};

fn damage(report: &Report) -> Vec<Vec<(String, String)>> {
    let results = report.results().filter(|odds| odds.name() == "damage");
    results
        .map(|odds| odds.outcomes().map(|(value, chance)| (value, chance.exact().unwrap())).collect())
        .collect()
}

fn attack(system: &str, bonus: &str, dice: &str) -> Request {
    Request::damage([("", ""); 0]).set("system", system).set("bonus", bonus).set("damage", dice).exact()
}

#[test]
fn a_strike_agrees_with_its_program() {
    let program = Request::program(include_str!("../examples/pf2e_strike.odds")).set("resistance", "7");
    let command = attack("pf2e", "15", "2d8+4 slashing").set("resistances", "physical 7");
    let [program, command] =
        [program, command].map(|request| damage(&request.sweep("ac", "0..50").run().unwrap()));
    assert_eq!(program.len(), 51);
    assert_eq!(program, command);
}

#[test]
fn an_attack_agrees_with_its_program() {
    let requests =
        [Request::program(include_str!("../examples/dnd5e_attack.odds")), attack("dnd5e-2014", "8", "1d8+4")];
    let [program, command] = requests.map(|request| {
        let grid = request.sweep("ac", "5..35").sweep("advantage", "false,true").sweep("bless", "false,true");
        damage(&grid.run().unwrap())
    });
    assert_eq!(program.len(), 124);
    assert_eq!(program, command);
}

#[test]
fn an_option_beats_its_level_which_beats_the_file() {
    let text = "system = 'pf2e'\nlevel = 6\n[attacks.fist]\nbonus = 15\ndamage = 20\n[target]\nac = 30";
    let file = || Request::damage([("fist.toml", text)]).mean_only();
    let mean =
        |request: Request| request.run().unwrap().result("damage").unwrap().mean().unwrap().exact().unwrap();
    assert_eq!(mean(file()), "7");
    assert_eq!(mean(file().set("level", "6")), "14");
    assert_eq!(mean(file().set("level", "6").set("ac", "35")), "2");
}

#[test]
fn a_weakness_to_precision_adds_to_each_hit() {
    let mean = |target: &str| {
        let attack = "system = 'pf2e'\n[attacks.knife]\nbonus = 0\ndamage = ['4 piercing', '2 precision']";
        let text = format!("{attack}\n[target]\nac = 11\n{target}");
        let report = Request::damage([("knife.toml", text.as_str())]).mean_only().run().unwrap();
        report.result("damage").unwrap().mean().unwrap().exact().unwrap()
    };
    // Nine faces hit for 6 and one for 12, and each of the ten gains 4.
    assert_eq!(mean(""), "33/10");
    assert_eq!(mean("weaknesses = { precision = 4 }"), "53/10");
}

const TIGER: (&str, &str) = ("tiger.toml", include_str!("acceptance/builds/tiger.toml"));
const DRAGON: (&str, &str) = ("dragon.toml", include_str!("acceptance/builds/dragon.toml"));

fn json(request: Request) -> Value {
    let mut bytes = Vec::new();
    request.mean_only().run().unwrap().write(Format::Json, &Style::default(), &mut bytes).unwrap();
    serde_json::from_slice(&bytes).unwrap()
}

fn rows(report: &Value, table: &str) -> Value {
    report["tables"].as_array().unwrap().iter().find(|own| own["name"] == table).expect(table)["rows"].clone()
}

#[test]
fn a_trait_is_worth_what_the_build_loses_without_it() {
    let worth = rows(&json(Request::damage([TIGER])), "what each is worth");
    // A hit deals 13. Agile takes APR from 0.7 + 0.4 + 0.15 + 0.15 to 1.65, and 1 more damage adds that APR.
    assert_eq!((&worth[0][0], &worth[0][2]["exact"]), (&json!("agile"), &json!("13/4")));
    assert_eq!((&worth[2][0], &worth[2][2]["exact"]), (&json!("+1 damage"), &json!("33/20")));
}

#[test]
fn the_best_build_changes_where_the_programs_cross() {
    let means = |stance| {
        let monk = Request::program(include_str!("../examples/monk.odds")).set("stance", stance);
        let report = monk.sweep("ac", "30..36").run().unwrap();
        let damage = report.results().filter(|odds| odds.name() == "damage");
        damage.map(|odds| odds.mean().unwrap().to_f64()).collect::<Vec<_>>()
    };
    let at =
        30 + means("tiger").iter().zip(means("dragon")).position(|(&tiger, dragon)| tiger > dragon).unwrap();
    let best = rows(&json(Request::damage([TIGER, DRAGON]).sweep("ac", "30..36")), "best build");
    assert_eq!(best, json!([[30, at - 1, "Dragon Stance"], [at, 36, "Tiger Stance"]]));
}

#[test]
fn a_power_attack_pays_while_the_chance_to_hit_is_high() {
    // 21 (p - 1/4) is above 11 p while p is above 21/40, and p is (28 - AC) / 20.
    let report = json(attack("dnd5e-2014", "7", "2d6+4").set("traits", "power-attack").set("ac", "15"));
    assert!(report["notes"].to_string().contains("pays up to AC 17, and stops paying at AC 18"));
}
