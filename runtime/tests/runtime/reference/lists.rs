//! Lists, tables and text. Every change makes a whole new value. `None` is a fault.

use unicode_segmentation::UnicodeSegmentation;

use super::Reference;
use super::Value::{self, *};
use super::evaluate::{ZERO, number};

pub fn equal(a: &Value, b: &Value) -> bool {
    match (a, b) {
        (List(a), List(b)) => a.len() == b.len() && a.iter().zip(b).all(|(a, b)| equal(a, b)),
        (Table(a), Table(b)) => {
            let is_in_b =
                |(key, value): &(String, Value)| b.iter().any(|it| it.0 == *key && equal(&it.1, value));
            a.len() == b.len() && a.iter().all(is_in_b)
        }
        _ => a == b,
    }
}

fn list(value: &Value) -> Option<Vec<Value>> {
    if let List(items) = value { Some(items.clone()) } else { (*value == ZERO).then(Vec::new) }
}

fn position(index: &Value, last: usize) -> Option<usize> {
    (0..last).find(|at| *index == Number((at + 1) as f64))
}

fn letters(text: &str) -> Vec<Value> {
    text.graphemes(true).map(|letter| Text(letter.into())).collect()
}

/// What a `for` goes through.
pub fn rounds(value: &Value) -> Option<Vec<Value>> {
    match value {
        Text(text) => Some(letters(text)),
        Table(entries) => Some(entries.iter().map(|(key, _)| Text(key.clone())).collect()),
        _ => list(value),
    }
}

/// The index or the key of the first item that equals a value.
fn find(whole: &Value, value: &Value) -> Option<Option<Value>> {
    Some(match whole {
        Table(entries) => entries.iter().find(|it| equal(&it.1, value)).map(|it| Text(it.0.clone())),
        _ => list(whole)?.iter().position(|item| equal(item, value)).map(|at| Number((at + 1) as f64)),
    })
}

impl Reference<'_> {
    pub(super) fn item(&self, whole: &Value, index: &Value) -> Option<Value> {
        match whole {
            Table(entries) => {
                Some(entries.iter().find(|it| it.0 == self.text(index)).map_or(ZERO, |it| it.1.clone()))
            }
            _ if *whole == ZERO && number(index).is_none() => Some(ZERO),
            _ => rounds(whole).and_then(|items| Some(items[position(index, items.len())?].clone())),
        }
    }

    /// `rest` is what the call gives after the list or table.
    pub(super) fn changed(&self, name: &str, whole: &Value, rest: &[Value]) -> Option<Value> {
        let takes_key = matches!(name, "replaced" | "without");
        match whole {
            _ if name == "without value" => match find(whole, &rest[0])? {
                Some(index) => self.changed("without", whole, &[index]),
                None if *whole == ZERO => Some(List(vec![])),
                None => Some(whole.clone()),
            },
            _ if takes_key && *whole == ZERO && number(&rest[0]).is_none() => {
                self.changed(name, &Table(vec![]), rest)
            }
            Table(entries) if takes_key => {
                let (mut entries, key) = (entries.clone(), self.text(&rest[0]));
                match (rest.get(1).cloned(), entries.iter().position(|it| it.0 == key)) {
                    (Some(value), Some(at)) => entries[at].1 = value,
                    (Some(value), None) => entries.push((key, value)),
                    (None, _) => entries.retain(|it| it.0 != key),
                }
                Some(Table(entries))
            }
            _ => {
                let mut items = list(whole)?;
                let length = items.len();
                match name {
                    "appended" => items.push(rest[0].clone()),
                    "inserted" => items.insert(position(&rest[0], length + 1)?, rest[1].clone()),
                    "replaced" => items[position(&rest[0], length)?] = rest[1].clone(),
                    _ => drop(items.remove(position(&rest[0], length)?)),
                }
                Some(List(items))
            }
        }
    }

    pub(super) fn library(&mut self, name: &str, given: &[Value], texts: &[String]) -> Option<Value> {
        let count = |count: usize| Number(count as f64);
        Some(match (name, &given[0]) {
            ("length", List(_) | Table(_)) => count(rounds(&given[0])?.len()),
            ("length", _) => count(letters(&texts[0]).len()),
            ("contains", Table(entries)) => Bool(entries.iter().any(|it| it.0 == texts[1])),
            ("contains", List(_)) => Bool(find(&given[0], &given[1])?.is_some()),
            ("contains", _) => Bool(texts[0].contains(&texts[1])),
            ("index_of", Text(text)) => {
                count(text.find(&texts[1]).map_or(0, |at| letters(&text[..at]).len() + 1))
            }
            ("index_of", whole) => find(whole, &given[1])?.unwrap_or(ZERO),
            ("keys_of", Table(_)) => List(rounds(&given[0])?),
            ("keys_of", whole) => List((1..=list(whole)?.len()).map(count).collect()),
            ("reversed", whole) => List(list(whole)?.into_iter().rev().collect()),
            ("shuffled", whole) => {
                let mut items = list(whole)?;
                for last in (1..items.len()).rev() {
                    items.swap(last, (self.fraction() * (last + 1) as f64) as usize);
                }
                List(items)
            }
            ("pick_from", whole) => {
                let items = list(whole)?;
                items.get((self.fraction() * items.len() as f64) as usize)?.clone()
            }
            ("sorted", whole) => {
                let key = |item: &Value| match item {
                    Number(number) => Some((false, *number, String::new(), String::new())),
                    Text(text) => Some((true, 0.0, text.to_lowercase(), text.clone())),
                    _ => None,
                };
                let keyed = list(whole)?.into_iter().map(|item| Some((key(&item)?, item)));
                let mut keyed: Vec<_> = keyed.collect::<Option<_>>()?;
                keyed.sort_by(|a, b| a.0.partial_cmp(&b.0).unwrap());
                List(keyed.into_iter().map(|(_, item)| item).collect())
            }
            ("part_of", whole) => {
                let range = number(&given[1])?..=number(&given[2])?;
                let is_text = !matches!(whole, List(_) | Table(_));
                let items = (1..).zip(if is_text { letters(&texts[0]) } else { list(whole)? });
                let part = items.filter(|(index, _)| range.contains(&f64::from(*index))).map(|it| it.1);
                if is_text {
                    Text(part.map(|letter| self.text(&letter)).collect())
                } else {
                    List(part.collect())
                }
            }
            ("letter_of", _) => self.item(&Text(texts[0].clone()), &given[1])?,
            ("split_text", _) if texts.iter().any(String::is_empty) => List(letters(&texts[0])),
            ("split_text", _) => List(texts[0].split(&texts[1]).map(|part| Text(part.into())).collect()),
            ("join_items", whole) => {
                Text(list(whole)?.iter().map(|item| self.text(item)).collect::<Vec<_>>().join(&texts[1]))
            }
            ("upper_case", _) => Text(texts[0].to_uppercase()),
            _ => self.changed(name, &given[0], &given[1..])?,
        })
    }
}
