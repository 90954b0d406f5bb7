//! Reads a script file in one pass, checking uids and limits on the way, so that each error has its line.

use std::fmt;

use foldhash::HashSet;
use serde::de::{DeserializeSeed, Error, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};

use super::{Block, Input, Loose, Script, Sentence, is_uid, slot_number};
use crate::Value;
use crate::json::Format;
use crate::limits::*;
use crate::suggest::quoted;

/// What the file has held so far.
#[derive(Default)]
struct Tally {
    uids: HashSet<String>,
    blocks: usize,
    sentences: usize,
    depth: usize,
}

#[derive(Clone, Copy, PartialEq)]
enum Expect {
    Sentence,
    Block,
    Either,
}

/// The fields of blocks, then the one that is shared, then those of sentences.
const FIELDS: &[&str] = &[
    "category",
    "id",
    "inputs",
    "rows",
    "uid",
    "name",
    "note",
    "page",
    "disabled",
    "otherwise",
    "when",
    "then",
    "sentences",
];
const BLOCK_FIELDS: &[&str] = FIELDS.split_at(5).0;
const SENTENCE_FIELDS: &[&str] = FIELDS.split_at(4).1;

/// Makes a visitor a seed, and says what it expects.
macro_rules! reader {
    ($reader:ty => $value:ty, $expecting:literal, $($methods:item)*) => {
        impl<'de> DeserializeSeed<'de> for $reader {
            type Value = $value;

            fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<$value, D::Error> {
                deserializer.deserialize_any(self)
            }
        }

        impl<'de> Visitor<'de> for $reader {
            type Value = $value;

            fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
                f.write_str($expecting)
            }

            $($methods)*
        }
    };
}

impl<'de> Deserialize<'de> for Script {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        ScriptReader(&mut Tally::default()).deserialize(deserializer)
    }
}

impl<'de> Deserialize<'de> for Input {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        InputReader(&mut Tally::default()).deserialize(deserializer)
    }
}

struct ScriptReader<'a>(&'a mut Tally);

reader! { ScriptReader<'_> => Script, "a script: an object with “sentences”",
    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Script, A::Error> {
        let (mut sentences, mut loose, mut seen) = (None, Vec::new(), 0);
        while let Some(field) = map.next_key_seed(FieldReader(&["format", "sentences", "loose"], &mut seen))? {
            match field {
                "format" => drop(map.next_value::<Format>()?),
                "sentences" => sentences = Some(self.0.sentences(&mut map)?),
                _ => self.0.list(&mut map, Expect::Either, &mut |item| loose.push(item))?,
            }
        }
        Ok(Script { sentences: sentences.ok_or_else(|| Error::missing_field("sentences"))?, loose })
    }
}

/// Reads a field's name, and sets its bit among those seen.
struct FieldReader<'a>(&'static [&'static str], &'a mut u16);

reader! { FieldReader<'_> => &'static str, "a field",
    fn visit_str<E: Error>(self, name: &str) -> Result<&'static str, E> {
        let Self(fields, seen) = self;
        let at = fields.iter().position(|field| *field == name).ok_or_else(|| E::unknown_field(name, fields))?;
        if *seen & 1 << at != 0 {
            return Err(E::duplicate_field(fields[at]));
        }
        *seen |= 1 << at;
        Ok(fields[at])
    }
}

struct ListReader<'a>(&'a mut Tally, Expect, &'a mut dyn FnMut(Loose));

reader! { ListReader<'_> => (), "a list",
    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<(), A::Error> {
        while let Some(node) = list.next_element_seed(NodeReader(self.0, self.1))? {
            self.2(node);
        }
        Ok(())
    }
}

struct NodeReader<'a>(&'a mut Tally, Expect);

reader! { NodeReader<'_> => Loose, "a sentence or a block, in { }",
    fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<Loose, A::Error> {
        self.0.depth += 1;
        if self.0.depth > MAX_DEPTH {
            return Err(Error::custom(format!("This is nested more than {MAX_DEPTH} levels deep")));
        }
        let node = self.0.node(map, self.1)?;
        self.0.depth -= 1;
        let (count, limit, what) = match node {
            Loose::Block(_) => (&mut self.0.blocks, MAX_BLOCKS, "blocks"),
            Loose::Sentence(_) => (&mut self.0.sentences, MAX_SENTENCES, "sentences"),
        };
        *count += 1;
        if *count > limit {
            return Err(Error::custom(format!("A script can hold at most {limit} {what}")));
        }
        Ok(node)
    }
}

impl Tally {
    fn node<'de, A: MapAccess<'de>>(&mut self, mut map: A, expect: Expect) -> Result<Loose, A::Error> {
        let fields = match expect {
            Expect::Block => BLOCK_FIELDS,
            Expect::Sentence => SENTENCE_FIELDS,
            Expect::Either => FIELDS,
        };
        let (mut sentence, mut inputs, mut seen) = (Sentence::default(), Vec::new(), 0);
        let (mut category, mut id, mut rows) = (None, None, Vec::new());
        while let Some(field) = map.next_key_seed(FieldReader(fields, &mut seen))? {
            match field {
                "uid" => sentence.uid = Some(map.next_value_seed(UidReader(self))?),
                "category" => category = Some(map.next_value_seed(TextReader)?),
                "id" => id = Some(map.next_value_seed(TextReader)?),
                "inputs" => inputs = map.next_value_seed(InputsReader(self))?,
                "rows" => rows = map.next_value_seed(RowsReader(self))?,
                "when" => sentence.when = self.blocks(&mut map)?,
                "then" => sentence.then = self.blocks(&mut map)?,
                "sentences" => sentence.sentences = self.sentences(&mut map)?,
                "disabled" | "otherwise" => sentence.set_field(field, &map.next_value::<bool>()?.into()),
                _ => sentence.set_field(field, &map.next_value_seed(TextReader)?.into()),
            }
        }
        if expect != Expect::Block
            && category.is_none()
            && id.is_none()
            && inputs.is_empty()
            && rows.is_empty()
        {
            return Ok(Loose::Sentence(sentence));
        }
        if seen >> BLOCK_FIELDS.len() != 0 {
            return Err(Error::custom("This has the fields of both a block and a sentence"));
        }
        let category = category.ok_or_else(|| Error::missing_field("category"))?;
        if category.contains('.') {
            return Err(Error::custom("A block's “category” cannot contain a dot"));
        }
        let id = id.ok_or_else(|| Error::missing_field("id"))?;
        Ok(Loose::Block(Block { uid: sentence.uid, category, id, inputs, rows }))
    }

    fn list<'de, A: MapAccess<'de>>(
        &mut self,
        map: &mut A,
        expect: Expect,
        keep: &mut dyn FnMut(Loose),
    ) -> Result<(), A::Error> {
        map.next_value_seed(ListReader(self, expect, keep))
    }

    fn blocks<'de, A: MapAccess<'de>>(&mut self, map: &mut A) -> Result<Vec<Block>, A::Error> {
        let mut blocks = Vec::new();
        self.list(map, Expect::Block, &mut |node| {
            if let Loose::Block(block) = node {
                blocks.push(block);
            }
        })?;
        Ok(blocks)
    }

    fn sentences<'de, A: MapAccess<'de>>(&mut self, map: &mut A) -> Result<Vec<Sentence>, A::Error> {
        let mut sentences = Vec::new();
        self.list(map, Expect::Sentence, &mut |node| {
            if let Loose::Sentence(sentence) = node {
                sentences.push(sentence);
            }
        })?;
        Ok(sentences)
    }
}

struct UidReader<'a>(&'a mut Tally);

reader! { UidReader<'_> => String, "a uid, in quotes",
    fn visit_str<E: Error>(self, uid: &str) -> Result<String, E> {
        if !is_uid(uid) {
            let rule = format!("1 to {MAX_UID_LENGTH} letters, digits, _ or -, and not root, loose or trash");
            return Err(E::custom(format!("{} cannot be a uid. A uid is {rule}", quoted(uid))));
        }
        if !self.0.uids.insert(uid.into()) {
            return Err(E::custom(format!("The uid {} is used twice. Change or remove one", quoted(uid))));
        }
        Ok(uid.into())
    }
}

struct TextReader;

reader! { TextReader => String, "text",
    fn visit_str<E: Error>(self, text: &str) -> Result<String, E> {
        if text.len() > MAX_TEXT_BYTES {
            return Err(E::custom(format!("This text is longer than {} KiB", MAX_TEXT_BYTES >> 10)));
        }
        Ok(text.into())
    }
}

struct SlotReader;

reader! { SlotReader => u16, "a slot's number",
    fn visit_str<E: Error>(self, slot: &str) -> Result<u16, E> {
        let refuse = || format!("Inputs go by their slot's number, from 1 to {MAX_SLOT}, not by {}", quoted(slot));
        slot_number(slot).ok_or_else(|| E::custom(refuse()))
    }
}

struct InputsReader<'a>(&'a mut Tally);

reader! { InputsReader<'_> => Vec<(u16, Input)>, "inputs, such as { \"1\": 5 }",
    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Self::Value, A::Error> {
        let mut block = Block { inputs: Vec::with_capacity(2), ..Block::default() };
        while let Some(slot) = map.next_key_seed(SlotReader)? {
            if block.inputs.len() == MAX_PIECES {
                return Err(Error::custom(format!("A block can have at most {MAX_PIECES} inputs")));
            }
            if block.set_input(slot, map.next_value_seed(InputReader(self.0))?).is_some() {
                return Err(Error::custom(format!("Input {slot} is given twice")));
            }
        }
        Ok(block.inputs)
    }
}

struct RowsReader<'a>(&'a mut Tally);

reader! { RowsReader<'_> => Vec<(u16, Vec<Block>)>, "rows of blocks, such as { \"2\": [] }",
    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Self::Value, A::Error> {
        let mut block = Block::default();
        while let Some(slot) = map.next_key_seed(SlotReader)? {
            if block.rows.len() == MAX_PIECES {
                return Err(Error::custom(format!("A block can have at most {MAX_PIECES} rows")));
            }
            if !block.row(slot).is_empty() {
                return Err(Error::custom(format!("Row {slot} is given twice")));
            }
            block.set_row(slot, self.0.blocks(&mut map)?);
        }
        Ok(block.rows)
    }
}

struct InputReader<'a>(&'a mut Tally);

reader! { InputReader<'_> => Input, "text, a number, true, false or a block",
    fn visit_str<E: Error>(self, text: &str) -> Result<Input, E> {
        Ok(Input::Value(Value::Text(TextReader.visit_str(text)?)))
    }

    fn visit_bool<E: Error>(self, truth: bool) -> Result<Input, E> {
        Ok(Input::Value(truth.into()))
    }

    fn visit_f64<E: Error>(self, number: f64) -> Result<Input, E> {
        Ok(Input::Value(number.into()))
    }

    fn visit_i64<E: Error>(self, number: i64) -> Result<Input, E> {
        self.visit_f64(number as f64)
    }

    fn visit_u64<E: Error>(self, number: u64) -> Result<Input, E> {
        self.visit_f64(number as f64)
    }

    fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<Input, A::Error> {
        match NodeReader(self.0, Expect::Block).visit_map(map)? {
            Loose::Block(block) => Ok(Input::Block(block)),
            Loose::Sentence(_) => Err(Error::custom("A sentence cannot stand in a slot")),
        }
    }
}
