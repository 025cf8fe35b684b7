//! The options of `death-saves`, `dying` and `dpr`.

use clap::Args;
use oddsmith::Request;

use super::flags::{Flag, flags};

flags!(DeathSaves {
    /// Successes so far, 0 to 2
    successes: Option<String> = "N",
    /// Failures so far, 0 to 2
    failures: Option<String> = "N",
    /// Reroll a 1 once
    halfling: bool,
    /// Take the better of two dice
    advantage: bool,
    /// Take the worse of two dice
    disadvantage: bool,
    /// Add to each total
    bonus: Option<String> = "N",
    /// Add a d4 to each total
    bless: bool,
    /// Take a d4 off each total
    bane: bool,
    /// The lowest face that revives [default: 20]
    revive_on: Option<String> = "FACE",
    /// The chance of taking a hit after each save: 25%, 0.25, 1/4
    damage_chance: Option<String> = "P",
    /// Those hits come from within 5 feet, and count as two failures
    melee: bool,
    /// The chance of being healed after each save
    heal_chance: Option<String> = "P",
});

flags!(Dying {
    /// The dying value before wounds: 1, or 2 after a critical hit [default: 1]
    dying: Option<String> = "N",
    /// The wounded value, which adds to it
    wounded: Option<String> = "N",
    /// The doomed value, which brings death nearer
    doomed: Option<String> = "N",
    /// The DC of recovery checks is 1 less
    toughness: bool,
    /// Die at dying 5, not 4
    diehard: bool,
});

flags!(Dpr {
    /// pf2e, dnd5e-2014 or dnd5e-2024
    system: Option<String> = "NAME",
    /// The attack bonus
    bonus: Option<String> = "N",
    /// The damage of a hit: 2d8+4, '1d8+3 piercing + 1d6 fire'
    damage: Vec<String> = "DICE",
    /// Such as agile,deadly-d10 or great-weapon-fighting,graze
    traits: Vec<String> = "NAMES",
    /// How many attacks a turn has [default: 1]
    attacks: Option<String> = "N",
    /// 5e: the lowest face that is a critical hit
    crit_on: Option<String> = "FACE",
    /// Take the better of two dice (fortune, in Pathfinder)
    advantage: bool,
    /// Take the worse of two dice (misfortune, in Pathfinder)
    disadvantage: bool,
    /// 5e: add a d4 to each attack roll
    bless: bool,
    /// 5e: take a d4 off each attack roll
    bane: bool,
    /// 5e: reroll a 1 once
    halfling: bool,
    /// The build's level, against a typical target of that level
    level: Option<String> = "N",
    /// How many rounds to add up, 1 to 100 [default: 1]
    rounds: Option<String> = "N",
    /// The target's armor class
    ac: Option<String> = "N",
    /// The target's hit points, for rounds to kill
    hp: Option<String> = "N",
    /// The target's bonus to every save
    saves: Option<String> = "N",
    /// Pathfinder: 'physical 5, fire 10'; 5e: slashing,fire
    resistances: Vec<String> = "TYPES",
    /// Written as resistances are; 5e's vulnerabilities
    #[arg(alias = "vulnerabilities")]
    weaknesses: Vec<String> = "TYPES",
    /// Such as fire,precision,critical-hits
    immunities: Vec<String> = "TYPES",
    /// The target is prone
    prone: bool,
    /// Pathfinder: the target is off-guard
    off_guard: bool,
    /// Pathfinder: how frightened the target is
    frightened: Option<String> = "N",
    /// Pathfinder: resistance to `all` or `physical` applies `once` or `per-type` [default: once]
    resistance_rule: Option<String> = "RULE",
});
