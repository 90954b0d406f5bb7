//! Functions that the whole project shares. A call may come before its function, so they meet after the last script.

use foldhash::HashMap;

use crate::program::Program;
use crate::state::State;
use crate::vm::{Op, Register};

#[derive(Default)]
pub struct Shared {
    /// The first function of each name, and how many inputs it has.
    pub functions: HashMap<String, (u32, usize)>,
    pub calls: Vec<SharedCall>,
}

pub struct SharedCall {
    /// The instruction that stands in for it.
    pub at: usize,
    pub name: String,
    pub count: usize,
    pub to: Register,
    pub from: Register,
}

impl Shared {
    /// A call that finds no function is a fault when it is made, so that one script's change never stops another loading.
    pub fn link(self, program: &mut Program, state: &mut State) {
        for SharedCall { at, name, count, to, from } in self.calls {
            let why = match self.functions.get(&name) {
                Some(&(function, inputs)) if inputs == count => {
                    program.code[at] = Op::Call { function, to, from };
                    continue;
                }
                Some(_) => format!("The shared function “{name}” has another number of inputs."),
                None => format!("No script shares a function called “{name}”."),
            };
            let why = state.texts.intern(&why);
            program.constants.push(why);
            program.code[at] = Op::Missing { why };
        }
    }
}
