//! `dpr` against the same rules written as programs, and how its options meet a build file.

use oddsmith::{Report, Request};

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
