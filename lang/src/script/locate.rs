//! Ties diagnostics about blocks to lines of the script file, even where the file gives no uids.

use foldhash::HashMap;
use jsonc_parser::ast::{Object, Value};
use jsonc_parser::common::Ranged;

use super::{Script, slot_number};
use crate::{Diagnostic, Span, json};

/// No real uid has this character.
const STAND_IN: char = '#';

/// Each uid's rank in the order of `Script::walk`.
pub(crate) struct Locator(Vec<String>);

impl Locator {
    /// Gives the nodes without a uid a stand-in.
    pub fn new(script: &mut Script) -> Self {
        let mut uids = Vec::new();
        script.walk_uids(|uid| {
            uids.push(uid.get_or_insert_with(|| format!("{STAND_IN}{}", uids.len())).clone())
        });
        Self(uids)
    }

    /// Gives each diagnostic its span in the file, and takes the stand-ins out again.
    pub fn place(&self, text: &str, diagnostics: &mut [Diagnostic]) {
        let Some(Value::Object(root)) = diagnostics.first().and_then(|_| json::outline(text)) else { return };
        let mut objects = Vec::new();
        gather(&root, &mut objects);
        let objects: HashMap<_, _> = self.0.iter().zip(objects).collect();
        for diagnostic in diagnostics {
            let object = diagnostic.uid.as_ref().and_then(|uid| objects.get(uid));
            diagnostic.span = object.map(|object| span(object, diagnostic.slot));
            if diagnostic.uid.take_if(|uid| uid.starts_with(STAND_IN)).is_some() {
                diagnostic.fix = None;
            }
        }
    }
}

fn gather<'a>(parent: &'a Object<'a>, objects: &mut Vec<&'a Object<'a>>) {
    let lists =
        ["when", "then", "sentences", "loose"].into_iter().filter_map(|field| parent.get_array(field));
    let by_slot = |field| {
        let mut slots: Vec<_> = parent.get_object(field).into_iter().flat_map(|it| &it.properties).collect();
        slots.sort_by_key(|slot| slot_number(slot.name.as_str()));
        slots.into_iter().map(|slot| &slot.value)
    };
    let rows = by_slot("rows").filter_map(Value::as_array).flat_map(|row| &row.elements);
    let children = lists.flat_map(|list| &list.elements).chain(by_slot("inputs")).chain(rows);
    for child in children.filter_map(Value::as_object) {
        objects.push(child);
        gather(child, objects);
    }
}

/// The slot's value, or else the block's id, or else the opening brace.
fn span(object: &Object, slot: Option<u16>) -> Span {
    let input = slot.and_then(|slot| object.get_object("inputs")?.get(&slot.to_string()));
    match input.filter(|input| input.value.as_object().is_none()).or(object.get("id")) {
        Some(member) => Span::new(member.value.start(), member.value.end()),
        None => Span::new(object.start(), object.start() + 1),
    }
}
