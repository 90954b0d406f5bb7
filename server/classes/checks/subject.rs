//! A student's project, as checks see it.

use std::collections::HashMap;
use std::sync::Arc;

use prose_lang::script::Node;
use prose_lang::{Project, Sentence, Source};
use prose_stage::Plan;

#[derive(Default)]
pub struct Subject {
    pub errors: usize,
    /// The first script that has errors. The game is not run while there is one.
    pub(super) broken: Option<String>,
    pub(super) scripts: Vec<String>,
    /// By kind, in the sentences that run: not in the tray, and not switched off.
    pub(super) blocks: HashMap<String, usize>,
    pub(super) sentences: usize,
    pub(super) plan: Arc<Plan>,
}

impl Subject {
    pub fn of(project: &Project) -> Self {
        let mut subject = Self { plan: Arc::new(Plan::of(project)), ..Self::default() };
        let (registry, host) = (project.registry(), project.host.as_ref().map(|host| &host.value));
        let blocks = project.scripts.iter().map(|script| (&script.name, Source::Blocks(&script.script)));
        let texts =
            project.texts.iter().filter_map(|(name, text)| Some((name, Source::of_file(name, text)?)));
        for (name, source) in blocks.chain(texts) {
            let diagnostics = source.compile_in(&registry, &project.data, host).0.diagnostics;
            subject.errors += diagnostics.iter().filter(|diagnostic| diagnostic.is_error()).count();
            if subject.errors > 0 {
                subject.broken.get_or_insert_with(|| name.clone());
            }
            subject.scripts.push(name.to_lowercase());
        }
        project.scripts.iter().for_each(|script| subject.count(&script.script.sentences));
        subject
    }

    fn count(&mut self, sentences: &[Sentence]) {
        for sentence in sentences.iter().filter(|sentence| !sentence.disabled) {
            self.sentences += usize::from(!sentence.when.is_empty() || !sentence.then.is_empty());
            for block in sentence.when.iter().chain(&sentence.then) {
                Node::Block(block).walk(&mut |node| *self.blocks.entry(node.kind()).or_default() += 1);
            }
            self.count(&sentence.sentences);
        }
    }
}
