//! From blocks to Prose, by way of the syntax tree.

mod block;
mod numbers;
mod sentence;
mod slot;
mod template;
mod typed;

use foldhash::HashSet;
use serde::{Deserialize, Serialize};

use crate::check::{self, Report};
use crate::limits::{MAX_FILE_BYTES, MAX_TOKENS};
use crate::registry::Slot;
use crate::syntax::{At, File, Origin, count_tokens, print_mapped};
use crate::{Diagnostic, ProjectData, Registry, Script, Span};

pub(crate) use block::MISSING_BLOCK;
pub(crate) use sentence::{comments, enabled, settle_comments};
pub(crate) use slot::{ROLES, missing_entry};
pub(crate) use template::SHORT;
pub(crate) use typed::typed_list;

/// Rises whenever the same script could compile to other text or other diagnostics.
pub const COMPILER_VERSION: u32 = 3;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Compiled {
    /// With errors this is only a draft. It parses, but must not be served to a game.
    pub prose: String,
    /// Errors first, and then in the order of the text.
    pub diagnostics: Vec<Diagnostic>,
    /// Each compiled sentence and block that has a uid, outer ones before those inside them.
    pub source_map: Vec<Mapping>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Mapping {
    pub uid: String,
    pub span: Span,
}

impl Compiled {
    pub fn has_errors(&self) -> bool {
        self.diagnostics.iter().any(Diagnostic::is_error)
    }
}

/// Without `data` there is no project, so the ids in dropdowns are not checked.
pub fn compile(script: &Script, registry: &Registry, data: Option<&ProjectData>) -> Compiled {
    let mut lowering = Lowering::new(registry, data);
    let file = File { items: lowering.items(&script.sentences) };
    let Lowering { sites, mut report, .. } = lowering;
    check::check(&file, registry, &mut report);

    let (mut prose, mut spans) = print_mapped(&file, sites.0.len());
    if prose.len() > MAX_FILE_BYTES || prose.len() > MAX_TOKENS && count_tokens(&prose) > MAX_TOKENS {
        report.add(Origin::default(), too_large());
        (prose, spans) = (String::new(), vec![Span::default(); spans.len()]);
    }
    // A block whose template is only a slot has no text but that of what fills it.
    for (at, site) in sites.0.iter().enumerate().rev() {
        let parent = site.parent.0 as usize;
        spans[parent] = spans[parent].join(spans[at]);
    }
    let diagnostics = report.finish(|at, diagnostic| {
        let span = Some(spans[at.origin.0 as usize]).filter(|span| !span.is_empty());
        let (uid, slot) = sites.owner(at.origin);
        // A replacement is for hand-written text.
        let fix = diagnostic.fix.filter(|fix| fix.replacement.is_none());
        Diagnostic { uid: uid.map(str::to_owned), slot: diagnostic.slot.or(slot), span, fix, ..diagnostic }
    });
    let whole = sites.0.iter().zip(spans).filter(|(site, span)| site.slot.is_none() && !span.is_empty());
    let source_map = whole.filter_map(|(site, span)| Some(Mapping { uid: site.uid?.into(), span })).collect();
    Compiled { prose, diagnostics, source_map }
}

/// About the bytes of syntax that compiling the script builds, or more than `most` if it is more. Its size does not
/// tell: a block's template may be long, or use a slot twice.
pub fn weigh(script: &Script, registry: &Registry, most: usize) -> usize {
    let most = most.min(MAX_FILE_BYTES) as isize;
    let mut lowering = Lowering { budget: most, ..Lowering::new(registry, None) };
    lowering.items(&script.sentences);
    most.abs_diff(lowering.budget.max(-1))
}

fn too_large() -> Diagnostic {
    Diagnostic::error("too-large", "This script makes too much Prose.")
        .advise("Split it into several scripts.")
}

/// A sentence, a block or a slot that syntax was made from.
#[derive(Clone, Copy, Default)]
pub(crate) struct Site<'a> {
    /// A slot has its block's.
    pub uid: Option<&'a str>,
    pub slot: Option<&'a Slot>,
    parent: Origin,
}

/// Indexed by origin. The first stands for the whole script.
pub(crate) struct Sites<'a>(Vec<Site<'a>>);

impl<'a> Sites<'a> {
    pub fn get(&self, origin: Origin) -> Site<'a> {
        self.0[origin.0 as usize]
    }

    fn add(&mut self, parent: Origin, uid: Option<&'a str>, slot: Option<&'a Slot>) -> Origin {
        self.0.push(Site { uid, slot, parent });
        Origin(self.0.len() as u32 - 1)
    }

    /// The nearest uid and its slot. A slot's default block has no uid, so the slot answers for it.
    pub fn owner(&self, mut origin: Origin) -> (Option<&'a str>, Option<u16>) {
        while self.get(origin).uid.is_none() && origin != Origin::default() {
            origin = self.get(origin).parent;
        }
        let site = self.get(origin);
        (site.uid, site.slot.map(|slot| slot.id))
    }
}

/// Builds syntax from blocks.
pub(crate) struct Lowering<'a> {
    registry: &'a Registry,
    data: Option<&'a ProjectData>,
    /// The ids that each kind of dropdown offers, gathered when first needed.
    offered: Vec<(&'a Slot, HashSet<&'a str>)>,
    pub sites: Sites<'a>,
    report: Report,
    /// Roughly, the bytes of syntax that may still be built. A template that uses a slot twice doubles at each level.
    budget: isize,
    depth: usize,
}

impl<'a> Lowering<'a> {
    pub fn new(registry: &'a Registry, data: Option<&'a ProjectData>) -> Self {
        let (sites, report, budget) =
            (Sites(vec![Site::default()]), Report::default(), MAX_FILE_BYTES as isize);
        Self { registry, data, offered: Vec::new(), sites, report, budget, depth: 0 }
    }

    /// The error, if it has built as much as one script may.
    pub fn excess(&self) -> Option<Diagnostic> {
        (self.budget < 0).then(too_large)
    }

    fn spend(&mut self, at: impl Into<At>, bytes: usize) -> bool {
        let had_some = self.budget >= 0;
        self.budget = self.budget.saturating_sub_unsigned(bytes);
        if had_some && self.budget < 0 {
            self.report.add(at, too_large());
        }
        self.budget >= 0
    }
}
