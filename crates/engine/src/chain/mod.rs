//! Rules as Markov chains: explore a model's states, then push chance through them.

mod components;
mod decide;
mod ending;
mod explain;
mod explore;
mod flow;
mod game;
mod graph;
mod labels;
mod levels;
mod listing;
mod lockstep;
mod long_run;
mod model;
mod pending;
mod policy;
mod reading;
mod regret;
mod solve;
mod states;
mod steps;
mod tally;
mod textbook;

pub use decide::{Decision, Doubt, Goal, Strategy, decide};
pub use explain::explain;
pub use game::{Gain, Game, Kind, Move, Reading, Rules};
pub use labels::{Addend, Label, Labels};
pub use long_run::{LongRun, long_run};
pub use model::{Model, Output, Place, Ways, Word};
pub use reading::NO_RUN_LEFT;
pub use solve::{roll, solve};
pub use steps::Steps;
