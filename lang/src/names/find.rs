//! Finding and renaming, within one script.

use std::collections::BTreeMap;

use serde::Serialize;

use super::mention::{Place, Seen, Spelling, scan};
use super::search::{Search, folded};
use crate::script::Node;
use crate::syntax::{Item, parse, quote};
use crate::{Edit, Input, ProjectData, Registry, Script, Source, Span};

/// A place where something was found: a block or sentence, or a stretch of hand-written text.
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Found {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub uid: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub slot: Option<u16>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub span: Option<Span>,
    /// The block's words, or the line, cut short.
    pub excerpt: String,
    /// Whether the name is written, told or defined here.
    pub sets: bool,
}

/// What renaming does to one script.
#[derive(Debug, Clone, PartialEq)]
pub enum Renamed {
    Unchanged,
    Edits(Vec<Edit>),
    Text(String),
    /// A use cannot be changed, because it is part of a block's definition or of a stuck rule. This is how it reads.
    Blocked(String),
}

const EXCERPT_LENGTH: usize = 100;

impl Source<'_> {
    /// Each place that holds a name of a kind, disabled sentences and the tray included.
    pub fn find_uses(self, registry: &Registry, kind: &str, name: &str) -> Vec<Found> {
        let nodes = self.nodes();
        let found = |(Place { uid, slot, span, .. }, sets)| {
            let excerpt = match (self, span) {
                (Self::Prose(text) | Self::Stuck(text), Some(span)) => line_around(text, span),
                _ => uid
                    .as_deref()
                    .and_then(|uid| nodes.get(uid))
                    .map_or(String::new(), |node| words(*node, registry)),
            };
            Found { uid, slot, span, excerpt, sets }
        };
        self.places(registry, kind, name).into_iter().map(found).collect()
    }

    /// The blocks, sentences or lines whose words contain `query`, in any letter case. A block reads as the editor shows
    /// it, with the blocks inside it and the names that `data` gives its choices.
    pub fn find_text(self, registry: &Registry, data: Option<&ProjectData>, query: &str) -> Vec<Found> {
        let query = folded(query);
        let mut found = Vec::new();
        match self {
            _ if query.is_empty() => {}
            Self::Blocks(script) => {
                let mut search = Search { registry, data, query: &query, found: &mut found };
                script.children().for_each(|(_, node)| search.node(node));
            }
            Self::Prose(text) | Self::Stuck(text) => {
                let mut start = 0;
                for line in text.split_inclusive('\n') {
                    if folded(line).contains(&query) {
                        let span = Span::new(
                            start + line.len() - line.trim_start().len(),
                            start + line.trim_end().len(),
                        );
                        found.push(Found { span: Some(span), excerpt: shortened(line), ..Found::default() });
                    }
                    start += line.len();
                }
            }
        }
        found
    }

    /// Renames a name wherever it stands as a name of that kind. The same word as plain text is left alone.
    pub fn rename(self, registry: &Registry, kind: &str, from: &str, to: &str) -> Renamed {
        let (mut edits, mut literals) = (Vec::new(), BTreeMap::<_, Vec<_>>::new());
        let blocked =
            |at: usize| Renamed::Blocked(self.find_uses(registry, kind, from).swap_remove(at).excerpt);
        for (at, (Place { uid, slot, spelling, .. }, _)) in
            self.places(registry, kind, from).into_iter().enumerate()
        {
            match (spelling, uid, slot) {
                (Some(Spelling::Typed), Some(uid), Some(slot)) => {
                    edits.push(Edit::value(&uid, slot, Some(to.into())))
                }
                (Some(Spelling::Page), Some(uid), _) => {
                    edits.push(Edit::value(&uid, "page", Some(to.into())))
                }
                (None, ..) => return blocked(at),
                _ if matches!(self, Self::Stuck(_)) => return blocked(at),
                (Some(Spelling::Literal(span)), uid, slot) => {
                    literals.entry(uid.zip(slot)).or_default().push(span)
                }
                _ => {}
            }
        }
        let nodes = if literals.is_empty() { Default::default() } else { self.nodes() };
        for (owner, spans) in literals {
            match (self, owner) {
                (Self::Prose(text), _) => return Renamed::Text(replace(text, spans, to)),
                (_, Some((uid, slot))) => {
                    if let Some(Node::Block(block)) = nodes.get(uid.as_str())
                        && let Some(code) = block.input(slot).and_then(|input| input.as_value()?.as_text())
                    {
                        edits.push(Edit::value(&uid, slot, Some(replace(code, spans, to).into())));
                    }
                }
                _ => {}
            }
        }
        if edits.is_empty() { Renamed::Unchanged } else { Renamed::Edits(edits) }
    }

    /// Whether any of its sentences is on the page.
    pub fn has_page(self, name: &str) -> bool {
        let mut is_found = false;
        let mut look = |page: &Option<String>| is_found |= page.as_deref() == Some(name);
        match self {
            Self::Blocks(script) => script.walk(|node| {
                if let Node::Sentence(sentence) = node {
                    look(&sentence.page);
                }
            }),
            Self::Prose(text) => {
                for item in &parse(text).tree.items {
                    if let Item::Sentence(sentence) = item {
                        sentence.walk(&mut |sentence| look(&sentence.page));
                    }
                }
            }
            Self::Stuck(_) => {}
        }
        is_found
    }

    fn places(self, registry: &Registry, kind: &str, name: &str) -> Vec<(Place, bool)> {
        let mut places = Vec::new();
        scan(self, registry, &mut |seen, _, place| match seen {
            Seen::Name(mention) if (mention.kind, mention.name) == (kind, Some(name)) => {
                places.push((place(), mention.sets))
            }
            _ => {}
        });
        // A template may have a slot twice.
        let mut seen = foldhash::HashSet::default();
        places.retain(|(place, _)| seen.insert(place.clone()));
        places
    }
}

impl<'a> Source<'a> {
    fn nodes(self) -> foldhash::HashMap<&'a str, Node<'a>> {
        let mut nodes = foldhash::HashMap::default();
        if let Self::Blocks(script) = self {
            Script::walk(script, |node| nodes.extend(node.uid().map(|uid| (uid, node))));
        }
        nodes
    }
}

fn replace(text: &str, mut spans: Vec<Span>, name: &str) -> String {
    spans.sort_unstable_by_key(|span| span.start);
    let (literal, mut result, mut done) = (quote(name), String::new(), 0);
    for span in spans {
        result.extend([&text[done..span.start as usize], &literal]);
        done = span.end as usize;
    }
    result + &text[done..]
}

/// A node as it reads on the screen, with … for the blocks inside it.
pub(super) fn full_words(node: Node, registry: &Registry) -> String {
    let block = match node {
        Node::Block(block) => block,
        Node::Sentence(sentence) => {
            let fields = [&sentence.name, &sentence.page, &sentence.note].into_iter().flatten();
            return fields.map(String::as_str).collect::<Vec<_>>().join(" ");
        }
    };
    let shown = |input: &Input| input.as_value().map_or("…".into(), ToString::to_string);
    let words: Vec<_> = match registry.definition(block) {
        Some(definition) => definition.words(|slot| {
            block
                .input(slot.id)
                .or(slot.default.as_ref())
                .map(shown)
                .or(slot.blank().map(|blank| blank.to_string()))
                .unwrap_or_default()
        }),
        None => {
            std::iter::once(block.kind()).chain(block.inputs.iter().map(|(_, input)| shown(input))).collect()
        }
    };
    words.join(" ")
}

fn words(node: Node, registry: &Registry) -> String {
    shortened(&full_words(node, registry))
}

fn line_around(text: &str, span: Span) -> String {
    let from = text.floor_char_boundary((span.start as usize).saturating_sub(EXCERPT_LENGTH / 2));
    let start = text[from..span.start as usize].rfind('\n').map_or(from, |at| from + at + 1);
    shortened(&text[start..])
}

pub(super) fn shortened(text: &str) -> String {
    text.trim_start()
        .chars()
        .take_while(|c| *c != '\n')
        .take(EXCERPT_LENGTH)
        .collect::<String>()
        .trim_end()
        .into()
}
