//! Rules as Markov chains: explore a model's states, then push chance through them.

mod components;
mod decide;
mod effects;
mod ending;
mod explain;
mod explore;
mod flow;
mod game;
mod graph;
mod labels;
mod levels;
mod listing;
mod long_run;
mod model;
mod policy;
mod reading;
mod regret;
mod solve;
mod states;
mod steps;
mod tally;
mod textbook;

pub use decide::{Decision, Doubt, Strategy, decide};
pub use explain::explain;
pub use game::{Game, Move, Reading, Reward, Role, Rules};
pub use labels::{Addend, Label, Labels};
pub use long_run::{LongRun, long_run};
pub use model::{Model, Output, Place, Transitions};
pub use policy::Goal;
pub use states::Word;

pub use solve::{roll, solve};
pub use steps::Steps;
