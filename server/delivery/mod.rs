//! Getting compiled scripts to games.

mod tokens;

use crate::api::Routes;

pub fn routes() -> Routes {
    tokens::routes()
}
