//! What is known of the shapes of lists while a routine is lowered.

use std::collections::{BTreeSet, HashMap, HashSet};

use oddsmith_core::{Span, Value};

use crate::code::{Op, Operand, Reg, Routine};

/// A variable with more items in all is kept whole, since each would be a word of every state.
pub const MOST_ITEMS: usize = 48;
/// Most fields never change, and those cost nothing.
const MOST_FIELDS: usize = 256;

/// Where a variable is declared, and the field of it that is meant, if one is.
pub type Owner = (Span, Option<Value>);

/// Which variables may be split. Lowering finds out that one must not be, and then starts again.
#[derive(Clone, Default)]
pub struct Splitting {
    pub lists: bool,
    /// Records, and the lists that hold them.
    pub records: bool,
    /// Those that change their shape, or are needed whole.
    pub whole: HashSet<Owner>,
}

/// The aggregates of one routine.
#[derive(Clone, Default)]
pub struct Aggregates {
    /// The values whose items are known. No assignment can change those.
    pub values: HashMap<Reg, Aggregate>,
    /// The registers that are never written, because others stand for their items.
    pub cells: HashMap<Reg, (Op, Vec<Reg>)>,
    /// The innermost field that each part of a record lies in.
    pub fields: HashMap<Reg, Value>,
    /// The items that are not split further.
    pub leaves: HashSet<Reg>,
    /// The registers of whole variables, in every function that is being lowered.
    pub variables: HashSet<Reg>,
    /// The results of branches that have been given a value whole.
    pub unsplit: HashSet<Reg>,
    /// The variables whose items are picked by a branch, which is slower than indexing a list.
    pub switched: BTreeSet<Span>,
    /// The variables that hold records. They stay split even at such a cost.
    pub with_records: HashSet<Span>,
}

#[derive(Clone)]
pub struct Aggregate {
    /// The operation that builds it.
    pub shape: Op,
    pub items: Vec<Operand>,
    /// What it was read from, unless that is to stay split even where it is needed whole.
    pub owner: Option<Owner>,
    /// Whether it comes from a split variable, so that building it is worth avoiding.
    pub is_spread: bool,
}

impl Aggregates {
    pub fn is_leaf(&self, reg: Reg) -> bool {
        self.leaves.contains(&reg)
    }

    pub fn is_split(&self, reg: Reg) -> bool {
        self.cells.contains_key(&reg)
    }

    pub fn is_spread(&self, operand: &Operand) -> bool {
        match operand {
            Operand::Reg(reg) => self.values.get(reg).is_some_and(|value| value.is_spread),
            Operand::Const(_) => self.holds_record(operand),
        }
    }

    /// The shape and the items of a value, if they are known and few.
    pub fn parts(&self, operand: &Operand) -> Option<(Op, Vec<Operand>)> {
        let (shape, items) = match operand {
            Operand::Reg(reg) => {
                return self.values.get(reg).map(|value| (value.shape.clone(), value.items.clone()));
            }
            Operand::Const(Value::List(items)) => (Op::List, items),
            Operand::Const(Value::Record(record)) => (Op::Record(record.names.clone()), &record.values),
            Operand::Const(_) => return None,
        };
        (1..=MOST_ITEMS)
            .contains(&items.len())
            .then(|| (shape, items.iter().cloned().map(Operand::Const).collect()))
    }

    /// Whether a value is or holds a record, and has few enough items to be split.
    pub fn holds_record(&self, operand: &Operand) -> bool {
        self.measure(operand, MOST_FIELDS) == Some(true)
    }

    pub fn may_split(&self, operand: &Operand, splitting: &Splitting) -> bool {
        (splitting.records && self.holds_record(operand))
            || (splitting.lists && self.measure(operand, MOST_ITEMS).is_some())
    }

    /// Whether there is a record in a value. `None` if it has more than so many items in all.
    fn measure(&self, operand: &Operand, mut room: usize) -> Option<bool> {
        let (mut open, mut has_record, mut inner) = (vec![operand.clone()], false, 4 * room);
        while let Some(operand) = open.pop() {
            match self.parts(&operand) {
                Some((shape, items)) => {
                    (has_record, inner) = (has_record || shape != Op::List, inner.checked_sub(1)?);
                    open.extend(items);
                }
                None => room = room.checked_sub(1)?,
            }
        }
        Some(has_record)
    }

    /// The variables that a loop of `routine` puts together again, which costs more than splitting them saves.
    pub fn rebuilt(&self, routine: &Routine) -> Vec<Owner> {
        let (mut open, mut seen) = (Vec::new(), HashSet::new());
        for instr in
            routine.blocks.iter().filter(|block| block.inside.is_some()).flat_map(|block| &block.code)
        {
            if instr.target().is_none_or(|to| !self.values.contains_key(&to)) {
                instr.each_read(|reg| open.push(reg));
            }
        }
        let mut owners = Vec::new();
        while let Some(reg) = open.pop() {
            if let Some(value) = self.values.get(&reg).filter(|_| seen.insert(reg)) {
                owners.extend(value.owner.clone());
                open.extend(value.items.iter().filter_map(Operand::reg));
            }
        }
        owners
    }
}
