//! A character's routine and its target, with every number known.

use std::collections::BTreeMap;
use std::fmt;

/// The most attacks, the most riders and the most resources that a build may define.
pub const MOST_DEFINED: usize = 16;
/// The most options of one rider.
pub const MOST_OPTIONS: usize = 15;
/// The quality of damage that is from a spell or a magic weapon.
pub const MAGICAL: &str = "magical";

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
    /// Whether options describe it, so that it has no name of its own.
    pub is_from_options: bool,
    pub system: System,
    pub attacks: Vec<Attack>,
    pub riders: Vec<Rider>,
    /// The pools that are declared, and then one for each limit on uses.
    pub resources: Vec<Resource>,
    pub has_pools: bool,
    pub turn: Vec<Activity>,
    /// The rounds after `turn`, before it comes again.
    pub later_turns: Vec<Vec<Activity>>,
    /// What is done in a round before those.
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

impl Build {
    /// Whether the use of some rider is chosen.
    pub fn chooses(&self) -> bool {
        self.riders.iter().any(|rider| rider.timing == Timing::Best)
    }

    /// The first round, counted from 0, that has the same turn as this one.
    pub fn same_round(&self, round: u32) -> u32 {
        let before = u32::from(self.first_turn.is_some());
        round.checked_sub(before).map_or(0, |since| before + since % (1 + self.later_turns.len() as u32))
    }

    pub fn turns(&self) -> impl Iterator<Item = &Vec<Activity>> {
        self.first_turn.iter().chain([&self.turn]).chain(&self.later_turns)
    }
}

#[derive(Clone, Debug)]
pub struct Resource {
    pub name: String,
    pub amount: u32,
}

/// Amounts of different resources, by their positions in [`Build::resources`].
pub type Cost = Vec<(usize, u32)>;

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
    /// The first part is the weapon's own. It is not precision, splash or persistent unless it is the only one.
    pub damage: Vec<Damage>,
    pub traits: Vec<Trait>,
    /// Those that change nothing here, as they are written.
    pub idle_traits: Vec<String>,
    /// Pathfinder: the dice of `deadly`, if they are given.
    pub deadly_dice: Option<i64>,
    /// The target saves, and no attack is rolled.
    pub save: Option<Save>,
    /// Pathfinder: it is a check against the DC of this save.
    pub against: Option<&'static str>,
    /// Nothing is rolled, and it succeeds.
    pub auto_hit: bool,
    /// How many creatures like the target it also meets.
    pub others: u32,
    /// Pathfinder: whether a successful save leaves half of the persistent damage.
    pub persistent_on_success: bool,
    /// How many dice of the weapon a critical hit adds.
    pub crit_dice: i64,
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
    /// What a hit gives all later attacks.
    pub buff: Option<Buffs>,
    /// How many rounds its conditions and its buff hold, this one included. Without it, a buff holds for the fight.
    pub lasts: Option<u32>,
    pub cost: Cost,
    /// What a hit gives back, up to the amount at the start.
    pub restores: Cost,
    /// The action whose buff must hold.
    pub needs: Option<usize>,
    /// What is made instead where it cannot be paid for, or its need is not met.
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

    /// Whether it is an attack roll against AC.
    pub fn is_strike(&self) -> bool {
        self.save.is_none() && self.against.is_none() && !self.auto_hit
    }

    /// Whether it takes and raises the multiple attack penalty.
    pub fn is_attack(&self) -> bool {
        self.is_strike() || self.has(Trait::Attack)
    }

    /// The first part of its damage.
    pub fn weapon(&self) -> &Damage {
        static NONE: Damage = Damage {
            dice: Vec::new(),
            flat: 0,
            kind: String::new(),
            qualities: Vec::new(),
            persistent: false,
            splash: false,
        };
        self.damage.first().unwrap_or(&NONE)
    }

    /// How many dice the weapon itself rolls.
    pub fn weapon_dice(&self) -> i64 {
        self.weapon().dice.first().map_or(0, |&(count, _)| count.max(0))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Trait {
    Agile,
    /// A check that counts as an attack, such as Trip.
    Attack,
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
    /// Its material and the like, such as `cold-iron`.
    pub qualities: Vec<&'static str>,
    pub persistent: bool,
    /// Pathfinder: it is dealt on a failure too, and never doubled.
    pub splash: bool,
}

/// As a player writes it.
impl fmt::Display for Damage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let dice = self.dice.iter().map(|(count, sides)| format!("{count:+}d{sides}"));
        let flat = (self.flat != 0 || self.dice.is_empty()).then(|| format!("{:+}", self.flat));
        f.write_str(dice.chain(flat).collect::<String>().trim_start_matches('+'))?;
        let words = self.persistent.then_some("persistent").into_iter().chain(self.qualities.iter().copied());
        let words = words.chain([self.kind.as_str()]).chain(self.splash.then_some("splash"));
        words.filter(|word| !word.is_empty()).try_for_each(|word| write!(f, " {word}"))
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
    /// Pathfinder: what takes the place of [`Build::penalties`].
    pub penalties: Option<Vec<i64>>,
}

/// Extra damage that lands on a hit by an attack roll.
#[derive(Clone, Debug, Default)]
pub struct Rider {
    pub name: String,
    /// One of them lands. Unless the timing is the best, that is the first that can be paid for.
    pub options: Vec<Extra>,
    pub timing: Timing,
    /// Otherwise it lands once a turn.
    pub is_per_hit: bool,
    pub needs: Option<Need>,
    /// The attacks that it lands on, if not all.
    pub on: Vec<usize>,
}

#[derive(Clone, Debug, Default)]
pub struct Extra {
    pub name: String,
    pub damage: Vec<Damage>,
    pub cost: Cost,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Need {
    /// The buff of this action holds.
    Running(usize),
    OffGuard,
    Advantage,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Timing {
    #[default]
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
    pub resistances: Vec<Defence>,
    /// These are 5e's vulnerabilities.
    pub weaknesses: Vec<Defence>,
    pub immunities: Vec<Defence>,
    pub conditions: Conditions,
    /// Pathfinder: the DC of the flat check to hit it: 5 if concealed, 11 if hidden.
    pub flat_check: Option<i64>,
    /// 5e: Evasion, for Dexterity saves.
    pub evasion: bool,
}

impl Target {
    pub fn is_immune(&self, kind: &str) -> bool {
        self.immunities.iter().any(|defence| defence.applies(kind, &[]))
    }
}

/// An immunity, a weakness or a resistance.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Defence {
    /// A type of damage, `all`, `physical`, or a quality such as `silver` or `critical-hits`.
    pub name: &'static str,
    /// Only Pathfinder's weaknesses and resistances have one.
    pub amount: i64,
    /// The types and qualities that get past it.
    pub except: Vec<&'static str>,
    pub doubles_unless_magical: bool,
}

impl Defence {
    pub fn new(name: &'static str, amount: i64) -> Self {
        Self { name, amount, ..Self::default() }
    }

    pub fn applies(&self, kind: &str, qualities: &[&str]) -> bool {
        let meets = |name: &&str| covers(name, kind) || qualities.contains(name);
        meets(&self.name) && !self.except.iter().any(meets)
    }

    pub fn amount_against(&self, qualities: &[&str]) -> i64 {
        self.amount * (1 + i64::from(self.doubles_unless_magical && !qualities.contains(&MAGICAL)))
    }
}

/// Whether an immunity, weakness or resistance of this name applies to a type of damage.
pub fn covers(name: &str, kind: &str) -> bool {
    name == kind
        || (name == "all" && kind != "critical-hits")
        || (name == "physical" && ["bludgeoning", "piercing", "slashing", "bleed"].contains(&kind))
}
