//! A sliding-pawn puzzle that asks a level's rule whether the player is stuck. project/ has one rule, written three
//! ways: `rules` in stuck rules, `text` in Prose, and `blocks` in blocks.
//!
//! ```text
//! prose build runtime/examples/puzzle/project -o puzzle.json
//! cargo run -p prose-runtime --example puzzle -- puzzle.json blocks 'B.b./R...'
//! ```

mod board;
#[cfg(test)]
mod tests;

use std::error::Error;

use board::Board;
use prose_runtime::{FaultKind, Runtime};

fn is_stuck(runtime: &mut Runtime, rule: &str, board: &mut Board) -> Result<bool, Box<dyn Error>> {
    match runtime.check(board, rule)? {
        Some(fault) if fault.kind != FaultKind::Failed => Err(fault.to_string().into()),
        failure => Ok(failure.is_some()),
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    let [_, bundle, rule, board] = &std::env::args().collect::<Vec<_>>()[..] else {
        return Err("usage: puzzle BUNDLE RULE BOARD".into());
    };
    let (mut runtime, mut board) = (Runtime::new(0), board.parse::<Board>()?);
    runtime.load_bundle(&mut board, &std::fs::read(bundle)?)?;
    println!("{}", if is_stuck(&mut runtime, rule, &mut board)? { "stuck" } else { "not stuck" });
    Ok(())
}
