//! Runs Prose scripts inside a game. It does no I/O, and knows the game only as a [`Host`].
//!
//! ```
//! use prose_runtime::{Call, Host, NewObject, Runtime, Source, Value};
//!
//! struct Game {
//!     said: String,
//! }
//!
//! impl Host for Game {
//!     fn function(&mut self, name: &str) -> Option<u32> {
//!         (name == "say").then_some(0)
//!     }
//!
//!     fn call(&mut self, _function: u32, call: &mut Call) -> Result<Value<'_>, String> {
//!         self.said = call.text(1)?.into_owned();
//!         Ok(Value::ZERO)
//!     }
//! }
//!
//! let prose = r#"sentence Greet: { events: started(); then: { say(self, "Hello"); } }"#;
//! let (mut game, mut runtime) = (Game { said: String::new() }, Runtime::new(1));
//! runtime.load(&mut game, &[Source::new("hero", prose)])?;
//! runtime.add(NewObject { id: 7, scripts: &["hero"], ..NewObject::default() })?;
//! runtime.tick(&mut game, 1.0 / 60.0);
//! assert_eq!(game.said, "Hello");
//! # Ok::<(), prose_runtime::Error>(())
//! ```

mod budgets;
mod check;
mod compile;
mod error;
mod fault;
mod host;
mod math;
mod program;
mod reload;
mod runtime;
mod save;
mod scene;
mod source;
mod state;
mod sweep;
mod tick;
mod value;
mod vm;
mod watch;
mod word;

pub use budgets::Budgets;
pub use error::Error;
pub use fault::{Fault, FaultKind};
pub use host::{Call, Host};
pub use runtime::Runtime;
pub use scene::{Board, Event, NewObject, Target};
pub use source::Source;
pub use value::{ObjectId, Value};
pub use watch::{Observation, Outcome, Pause};
