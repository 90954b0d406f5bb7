//! One block script or hand-written file, with what has been worked out from it.

use std::cell::OnceCell;
use std::sync::Arc;

use super::{Body, Inputs};
use crate::bundle::BundledScript;
use crate::{Compiled, Facts, Source};

#[derive(Default)]
pub(super) struct Unit {
    /// `None` until it has arrived.
    pub body: Option<Body>,
    /// `None` while it is out of date.
    pub compiled: Option<Arc<Compiled>>,
    /// Likewise. A change to the lists leaves them as they are.
    pub facts: Option<Arc<Facts>>,
    pub last_good: Option<LastGood>,
}

/// The newest compile without errors.
pub(super) struct LastGood {
    compiled: Arc<Compiled>,
    bundled: OnceCell<Option<BundledScript>>,
}

impl LastGood {
    pub fn new(compiled: Arc<Compiled>) -> Self {
        Self { compiled, bundled: OnceCell::new() }
    }

    pub fn script(&self) -> Option<BundledScript> {
        self.bundled.get_or_init(|| BundledScript::new(&self.compiled)).clone()
    }
}

impl Unit {
    pub fn outdate(&mut self) {
        (self.compiled, self.facts) = (None, None);
    }

    pub fn compile(&mut self, key: &str, inputs: Inputs) -> Option<Arc<Compiled>> {
        if self.compiled.is_none() {
            let (compiled, facts) = match self.body.as_ref()? {
                Body::Text(text) => inputs.compile(Source::of_file(key, text)?),
                Body::Maps(flat) => {
                    let (mut compiled, facts) = inputs.compile(Source::Blocks(&flat.read()));
                    compiled.add_fixes(flat);
                    (compiled, facts)
                }
            };
            let compiled = self.compiled.insert(Arc::new(compiled));
            self.facts.get_or_insert_with(|| Arc::new(facts));
            if !compiled.has_errors() {
                self.last_good = Some(LastGood::new(compiled.clone()));
            }
        }
        self.compiled.clone()
    }

    pub fn facts(&mut self, key: &str, inputs: Inputs) -> Option<Arc<Facts>> {
        if self.facts.is_none() {
            self.compile(key, inputs);
        }
        self.facts.clone()
    }
}
