//! The options of `dpr`. They override a build file, and with no file they describe one attack.

use oddsmith_core::{Domain, Param};

/// The most strikes in a turn.
pub const MOST_STRIKES: usize = 50;

oddsmith_core::params! {
    Overrides {
        /// pf2e, dnd5e-2014 or dnd5e-2024
        system: Option<String> = Param::new(Domain::Choice(&["pf2e", "dnd5e-2014", "dnd5e-2024"]), "System"),
        /// The attack bonus
        bonus: Option<i64> = Param::any_whole("To hit"),
        /// The damage of a hit: 2d8+4, '1d8+3 piercing + 1d6 fire'
        damage: Option<Vec<String>> = Param::new(Domain::Words, "Damage"),
        /// Such as agile,deadly-d10 or great-weapon-fighting,graze
        traits: Option<Vec<String>> = Param::new(Domain::Words, "Traits"),
        /// How many attacks a turn has
        attacks: Option<i64> = Param::whole("Attacks", 1..=MOST_STRIKES as i64).or(1),
        /// 5e: the lowest face that is a critical hit
        crit_on: Option<i64> = Param::whole("Critical hit on", 2..=20),
        /// Take the better of two dice (fortune, in Pathfinder)
        advantage: Option<bool> = Param::switch("Advantage"),
        /// Take the worse of two dice (misfortune, in Pathfinder)
        disadvantage: Option<bool> = Param::switch("Disadvantage"),
        /// 5e: add a d4 to each attack roll
        bless: Option<bool> = Param::switch("Bless"),
        /// 5e: take a d4 off each attack roll
        bane: Option<bool> = Param::switch("Bane"),
        /// 5e: reroll a 1 once
        halfling: Option<bool> = Param::switch("Halfling luck"),
        /// The build's level, against a typical target of that level
        level: Option<i64> = Param::whole("Level", -1..=30),
        /// How many rounds to add up, 1 to 100
        rounds: i64 = Param::whole("Rounds", 1..=100).or(1),
        /// The target's armor class
        ac: Option<i64> = Param::any_whole("Armor class"),
        /// The target's hit points, for rounds to kill
        hp: Option<i64> = Param::whole("Hit points", 1..=Param::LARGEST),
        /// The target's bonus to every save
        saves: Option<i64> = Param::any_whole("Saves"),
        /// Pathfinder: 'physical 5, fire 10'; 5e: slashing,fire
        resistances: Option<Vec<String>> = Param::new(Domain::Words, "Resistances"),
        /// Written as resistances are; 5e's vulnerabilities
        weaknesses: Option<Vec<String>> = Param { alias: Some("vulnerabilities"), ..Param::new(Domain::Words, "Weaknesses") },
        /// Such as fire,precision,critical-hits
        immunities: Option<Vec<String>> = Param::new(Domain::Words, "Immunities"),
        /// The target is prone
        prone: Option<bool> = Param::switch("Prone"),
        /// Pathfinder: the target is off-guard
        off_guard: Option<bool> = Param::switch("Off-guard"),
        /// Pathfinder: how frightened the target is
        frightened: Option<i64> = Param::whole("Frightened", 0..=Param::LARGEST),
        /// Pathfinder: resistance to `all` or `physical` applies `once` or `per-type`
        resistance_rule: Option<String> = Param::choice("Resistance to a group", &["once", "per-type"]),
    }
}
