//! Writes a bundle. Each script's part of it stands alone, so that a server need only redo the part that changed.

use foldhash::HashSet;
use serde::Serialize;

use super::{BundledScript, Needs, layout};
use crate::layout::Layout;
use crate::{Compiled, ProjectData, script_name};

/// One script as it stands in a bundle.
#[derive(Debug, Clone, PartialEq)]
pub struct Part {
    /// A `BundledScript`.
    pub json: String,
    pub needs: Needs,
}

impl Part {
    /// `None` if the script has errors.
    pub fn new(compiled: &Compiled) -> Option<Self> {
        let script = BundledScript::new(compiled)?;
        Some(Self { json: compact(&script), needs: script.needs })
    }
}

/// All of a bundle but its parts. The file is `head`, each of `leads` followed by its part, and `TAIL`.
pub struct Envelope {
    pub head: String,
    pub leads: Vec<String>,
}

impl Envelope {
    pub const TAIL: &str = "\n}}\n";

    /// `scripts` are the names of the block scripts, and `texts` those of the hand-written files, each in the order
    /// of their parts. `layout` names scripts as a folder does.
    pub fn new<'a>(
        data: &ProjectData,
        layout: Option<Layout>,
        scripts: &[&str],
        texts: &[&str],
        needs: impl IntoIterator<Item = &'a Needs>,
    ) -> Self {
        let mut all = Needs::default();
        needs.into_iter().for_each(|needs| all.include(needs));
        let order = names(scripts, texts);
        let layout = layout.map_or(String::new(), |layout| {
            let names = scripts.iter().chain(texts).copied().zip(&order);
            format!("\"layout\":{},\n", compact(&layout::bundled(layout, data, names)))
        });
        let head = format!(
            "{{\"format\":{},\n\"needs\":{},\n\"order\":{},\n\"data\":{},\n{layout}\"scripts\":{{",
            all.format(),
            compact(&all),
            compact(&order),
            compact(data)
        );
        let lead = |(at, name)| format!("{}\n{}:", if at == 0 { "" } else { "," }, compact(name));
        Self { head, leads: order.iter().enumerate().map(lead).collect() }
    }

    pub(super) fn fill<'a>(self, parts: impl IntoIterator<Item = &'a Part>) -> String {
        let body = self.leads.iter().zip(parts).flat_map(|(lead, part)| [lead.as_str(), &part.json]);
        body.fold(self.head, |file, piece| file + piece) + Self::TAIL
    }
}

/// A hand-written file goes by its name without the extension, unless a script before it has taken that.
fn names(scripts: &[&str], texts: &[&str]) -> Vec<String> {
    let mut names: Vec<String> = scripts.iter().map(|&name| name.into()).collect();
    if !texts.is_empty() {
        let mut taken: HashSet<_> = scripts.iter().map(|name| script_name::key(name)).collect();
        names.extend(texts.iter().filter_map(|&file| {
            let stem = file.rsplit_once('.').map_or(file, |(stem, _)| stem);
            let numbered = (2..).map(|number| format!("{file} {number}"));
            [stem.into(), file.into()]
                .into_iter()
                .chain(numbered)
                .find(|name| taken.insert(script_name::key(name)))
        }));
    }
    names
}

fn compact(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("our types have only text as keys")
}
