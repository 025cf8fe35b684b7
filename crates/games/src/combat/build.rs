//! A character's routine and its target, with every number known.

use std::collections::BTreeMap;
use std::fmt;

/// The most attacks, and the most riders, that a build may define.
pub const MOST_DEFINED: usize = 16;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum System {
    #[default]
    Pf2e,
    Dnd2014,
    Dnd2024,
}

#[derive(Clone, Debug, Default)]
pub struct Build {
    pub name: String,
    pub system: System,
    pub attacks: Vec<Attack>,
    pub riders: Vec<Rider>,
    pub turn: Vec<Activity>,
    /// What the first round does instead.
    pub first_turn: Option<Vec<Activity>>,
    pub buffs: Buffs,
    pub target: Target,
    /// Pathfinder: what the first, second and later attacks add (0 or less), in place of the usual penalty. Not empty.
    pub penalties: Option<Vec<i64>>,
    /// 5e: the attack that a critical hit grants, once a turn.
    pub bonus_attack_on_crit: Option<usize>,
    /// Pathfinder: whether resistance to a group of types comes off every type, and not just one.
    pub resists_per_type: bool,
}

/// An entry of a turn. The numbers are positions in [`Build::attacks`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Activity {
    Strike(usize),
    /// A strike at a second creature like the target. It counts as damage, but not towards the kill.
    OtherTarget(usize),
    Flurry([usize; 2]),
    DoubleSlice([usize; 2]),
}

#[derive(Clone, Debug, Default)]
pub struct Attack {
    pub name: String,
    pub bonus: i64,
    /// Not empty. The first part is the weapon's own, and is neither precision nor persistent unless it is the only one.
    pub damage: Vec<Damage>,
    pub traits: Vec<Trait>,
    /// The target saves, and no attack is rolled.
    pub save: Option<Save>,
    /// Sources of advantage, or fortune, and of their opposites.
    pub edge: Edge,
    /// 5e: the lowest face that is a critical hit, if not 20.
    pub crit_on: Option<i64>,
    /// Added to a critical hit, and not doubled.
    pub crit_damage: Vec<Damage>,
    /// Pathfinder: whether it counts as two attacks for the penalty.
    pub counts_twice: bool,
    /// Pathfinder: bonuses and penalties to this attack alone.
    pub modifiers: Vec<Modifier>,
    /// What any hit leaves on the target for the rest of the turn, and what a critical hit adds to that.
    pub on_hit: Conditions,
    pub on_crit: Conditions,
    /// How often it can be made in a fight. After that `fallback` is made instead, or nothing.
    pub uses: Option<u32>,
    pub fallback: Option<usize>,
    /// 5e: what Graze deals, if not the flat part of the weapon's damage.
    pub ability_modifier: Option<i64>,
    /// 5e: the DC of Topple, if not 8 plus `bonus`.
    pub topple_dc: Option<i64>,
}

impl Attack {
    pub fn has(&self, wanted: Trait) -> bool {
        self.traits.contains(&wanted)
    }

    /// How many dice the weapon itself rolls.
    pub fn weapon_dice(&self) -> i64 {
        self.damage[0].dice.first().map_or(0, |&(count, _)| count.max(0))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Trait {
    Agile,
    Backswing,
    Sweep,
    Forceful,
    /// Any other attack with this trait is its twin.
    Twin,
    Keen,
    /// With the sides of the die.
    Deadly(u32),
    Fatal(u32),
    GreatWeaponFighting,
    SavageAttacker,
    PowerAttack,
    /// A prone target gives disadvantage, not advantage.
    Ranged,
    Vex,
    Graze,
    Topple,
}

/// One typed part of some damage, such as `2d8+4 slashing`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Damage {
    /// Each as a count, which is negative for dice that are taken off, and sides above 0.
    pub dice: Vec<(i64, u32)>,
    pub flat: i64,
    /// In lower case. Empty for the weapon's type, or for no type at all. `precision` is part of the weapon's type.
    pub kind: String,
    pub persistent: bool,
}

/// As a player writes it.
impl fmt::Display for Damage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let dice = self.dice.iter().map(|(count, sides)| format!("{count:+}d{sides}"));
        let flat = (self.flat != 0 || self.dice.is_empty()).then(|| format!("{:+}", self.flat));
        f.write_str(dice.chain(flat).collect::<String>().trim_start_matches('+'))?;
        let words = [if self.persistent { "persistent" } else { "" }, &self.kind];
        words.iter().filter(|word| !word.is_empty()).try_for_each(|word| write!(f, " {word}"))
    }
}

#[derive(Clone, Debug)]
pub struct Save {
    /// A key of [`Target::saves`]; one that is missing there counts as +0.
    pub kind: String,
    pub dc: i64,
    /// 5e: whether a success takes half, and not none. Pathfinder's saves are all basic.
    pub for_half: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Edge {
    pub better: bool,
    pub worse: bool,
    /// 5e: advantage rolls three dice.
    pub three_dice: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Modifier {
    pub kind: ModifierKind,
    pub value: i64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ModifierKind {
    Circumstance,
    Item,
    Status,
    Untyped,
}

/// What holds for all of a build's attacks.
#[derive(Clone, Debug, Default)]
pub struct Buffs {
    pub edge: Edge,
    /// In 5e they all add, whatever their kind.
    pub modifiers: Vec<Modifier>,
    /// Added to the weapon's damage.
    pub damage: i64,
    /// Pathfinder: how frightened the attacker is.
    pub frightened: i64,
    pub bless: bool,
    pub bane: bool,
    pub halfling: bool,
}

/// Extra damage that lands on a hit, once a turn.
#[derive(Clone, Debug)]
pub struct Rider {
    pub name: String,
    pub damage: Vec<Damage>,
    pub timing: Timing,
    /// How often it can land in a fight.
    pub uses: Option<u32>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Timing {
    FirstHit,
    OnCrit,
    Best,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Conditions {
    pub off_guard: bool,
    pub prone: bool,
    pub frightened: i64,
}

impl Conditions {
    pub fn with(self, other: Self) -> Self {
        Self {
            off_guard: self.off_guard | other.off_guard,
            prone: self.prone | other.prone,
            frightened: self.frightened.max(other.frightened),
        }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Target {
    pub ac: i64,
    /// Above 0.
    pub hp: Option<i64>,
    /// By lower-case name: `fortitude`, `reflex` and `will`; or the six abilities in full, such as `constitution`.
    pub saves: BTreeMap<String, i64>,
    /// By damage type, or `all` or `physical`; in Pathfinder also `precision`. In 5e the amounts are not used.
    pub resistances: BTreeMap<String, i64>,
    /// As the resistances. These are 5e's vulnerabilities.
    pub weaknesses: BTreeMap<String, i64>,
    /// As the resistances; in Pathfinder also `critical-hits`.
    pub immunities: Vec<String>,
    pub conditions: Conditions,
    /// Pathfinder: the DC of the flat check to hit it: 5 if concealed, 11 if hidden.
    pub flat_check: Option<i64>,
    /// 5e: Evasion, for Dexterity saves.
    pub evasion: bool,
}

impl Target {
    pub fn is_immune(&self, kind: &str) -> bool {
        self.immunities.iter().any(|name| covers(name, kind))
    }
}

/// Whether an immunity, weakness or resistance of this name applies to a type of damage.
pub fn covers(name: &str, kind: &str) -> bool {
    name == kind
        || (name == "all" && kind != "critical-hits")
        || (name == "physical" && ["bludgeoning", "piercing", "slashing", "bleed"].contains(&kind))
}
