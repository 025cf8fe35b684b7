//! `--explain`: the loops of a program as Markov chains.

use oddsmith_core::Result;
use oddsmith_core::working::Working;

use crate::run::World;
use oddsmith_ir::code::{Instr, Routine};
use oddsmith_ir::optimize::slice;

/// The working for the loops of `main`, and for each `repeat forever` that `world` has solved.
pub fn explain(main: &Routine, world: &mut World) -> Result<Vec<Working>> {
    let mut shown = main.clone();
    // With no unbounded loop to show, the outermost bounded ones are chains too, with the pass as a variable.
    if !main.may_not_end() {
        for the_loop in shown.loops.iter_mut().filter(|the_loop| the_loop.outer.is_none()) {
            let mut code = main.blocks[the_loop.head..the_loop.after].iter().flat_map(|block| &block.code);
            the_loop.latch = the_loop.latch.filter(|_| code.any(Instr::is_weighted));
        }
    }
    let mut working = Vec::new();
    // All outputs together may need a far larger state than any one. Then the first that needs a loop is shown.
    let slices = (0..main.outputs.len().min(8))
        .filter(|_| main.outputs.len() > 1)
        .map(|output| slice(&shown, output..output + 1));
    for routine in [shown.clone()].into_iter().chain(slices) {
        let names: Vec<String> = routine.outputs.iter().map(|output| output.name.clone()).collect();
        let title = match &names[..] {
            [name] if main.outputs.len() > 1 => format!("The Markov chain for {name}"),
            _ => "The Markov chain".into(),
        };
        let compiled = world.compile(routine)?;
        match world.explain(compiled, &[], &title, &names)? {
            Some(found) if found.diagram.is_some() => {
                working = vec![found];
                break;
            }
            Some(summary) if working.is_empty() => working.push(summary),
            _ => {}
        }
    }
    working.extend(world.explain_long_runs()?);
    Ok(working)
}
