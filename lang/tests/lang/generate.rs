//! Random scripts and maps, each made from one seed.

use prose_lang::registry::{BlockDefinition, Section, Slot, Target};
use prose_lang::*;

pub struct Random(pub u64);

const TEXTS: &[&str] =
    &["hp", "lives", "", " ", "$2", "a\"b\\", "two\nlines", "*/ // é😀", "7", "self", "\u{2028}\r\0"];
const NAMES: &[&str] = &["Hurt", "take damage", "if", "Sentence2", "Sentence1_1", "é", "a\n}", "when", " "];
const NUMBERS: &[f64] = &[0.0, -0.0, 1.0, -1.0, 0.1, 2.5, 1e21, 1e-7, 123456789012345680.0, 5e-324];
const STATEMENTS: &[&str] = &[
    "",
    "var x = 1; // one\n\nx += 2",
    "/* a\n b */ say(self, \"hi\"); on_start;",
    "for (var i = 0; i < 3; i++) { if (i == 1) continue; else log(i); // why\n\n log(-i); }",
    "if (a.b) return; else if (f(/* c */ 1)) { g(); }",
    "return 1 < 2; // after",
    "while (not not true) break;",
    "var a = [[1], {\"k\": 2}]; for (var b in a) { a[1][1] += length(b); }",
];
const VALUES: &[&str] =
    &["1 + 2 * 3", "Pawns.Red", "f(-(1), - -1)", "true && !it", "object(\"self\")", "\"\"", "[1, {}][2]"];
const VARIABLES: &[&str] = &["n", "item", "high score", "é", "in", "shared", "if", "Pawns.Red", ""];
const LISTS: &[&str] = &["", "a", "1, 2.50,x y", "true,,\"", " , ", "-0, 1e21"];
const FILES: &[&str] =
    &["// alone", "function f(a, b) { return a; } // end", "// a\n\n// b\nfunction g() {}", "fail();"];

fn stands_alone(id: &str) -> bool {
    matches!(id, "code_file" | "function")
}

impl Random {
    pub fn below(&mut self, limit: usize) -> usize {
        self.0 = self.0.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (self.0 >> 33) as usize % limit
    }

    pub fn one_in(&mut self, odds: usize) -> bool {
        self.below(odds) == 0
    }

    pub fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())]
    }

    pub fn some<T>(&mut self, most: usize, mut make: impl FnMut(&mut Self) -> T) -> Vec<T> {
        (0..self.below(most + 1)).map(|_| make(self)).collect()
    }

    /// Every block stands where it fits, but the script need not make sense.
    pub fn script(&mut self, registry: &Registry) -> Script {
        let sentences = self.some(5, |random| match random.one_in(8) {
            true => Sentence { then: vec![random.file_block(registry)], ..Sentence::default() },
            false => random.sentence(registry, 2),
        });
        let loose = self.some(2, |random| match random.one_in(2) {
            true => Loose::Sentence(random.sentence(registry, 0)),
            false => Loose::Block(random.block(registry, Target::Row(Section::Action), 1)),
        });
        Script { sentences, loose }
    }

    fn file_block(&mut self, registry: &Registry) -> Block {
        if self.one_in(2) {
            let mut code = Block::of_kind("functions.code_file");
            code.set_input(1, Input::Value(self.pick(FILES).into()));
            return code;
        }
        let mut function = Block::of_kind("functions.function");
        function.set_input(1, Input::Value(self.pick(VARIABLES).into()));
        function.set_input(2, Input::Value(self.pick(&["a", "a, high score", ","]).into()));
        function.set_row(3, self.some(3, |random| random.block(registry, Target::Row(Section::Action), 2)));
        function
    }

    /// Adds, removes, moves or changes one thing.
    pub fn disturb(&mut self, sentences: &mut Vec<Sentence>, registry: &Registry) {
        let (at, other) = (self.below(sentences.len() + 1), self.below(sentences.len().max(1)));
        let is_plain = |sentence: &&mut Sentence| sentence.then.iter().all(|block| !stands_alone(&block.id));
        let Some(sentence) = sentences.get_mut(at).filter(is_plain) else {
            return sentences.insert(other, self.sentence(registry, 1));
        };
        let (row, section) = match self.below(8) {
            0 => return drop(sentences.remove(at)),
            1 => return sentences.swap(at, other),
            2 => return self.disturb(&mut sentence.sentences, registry),
            3..=5 => (&mut sentence.when, Section::Condition),
            _ => (&mut sentence.then, Section::Action),
        };
        self.disturb_row(row, Target::Row(section), registry);
    }

    fn disturb_row(&mut self, row: &mut Vec<Block>, target: Target, registry: &Registry) {
        let at = self.below(row.len() + 1);
        if let Some(block) = row.get_mut(at).filter(|block| !block.rows.is_empty() && !self.one_in(4)) {
            let (slot, mut inner) = block.rows[self.below(block.rows.len())].clone();
            let target = registry.definition(block).unwrap().slot(slot).unwrap().ty.target();
            self.disturb_row(&mut inner, target, registry);
            return block.set_row(slot, inner);
        }
        match self.below(4) {
            0 if at < row.len() => drop(row.remove(at)),
            1 => row.reverse(),
            2 if at < row.len() => {
                let mut block = &mut row[at];
                while let Some((_, Input::Block(_))) = block.inputs.first() {
                    let Input::Block(inner) = &mut block.inputs[0].1 else { unreachable!() };
                    block = inner;
                }
                let definition = registry.definition(block).unwrap();
                for slot in definition.slots().filter(|slot| !slot.ty.is_row()).take(1) {
                    block.set_input(slot.id, Input::Value(self.value(definition, slot)));
                }
            }
            _ => row.insert(at, self.block(registry, target, 2)),
        }
    }

    fn sentence(&mut self, registry: &Registry, depth: usize) -> Sentence {
        let mut label = |texts| {
            Some(self.pick(texts)).filter(|text: &&str| !text.is_empty() && self.one_in(4)).map(str::to_owned)
        };
        let (name, note, page) = (label(NAMES), label(TEXTS), label(NAMES));
        Sentence {
            uid: None,
            name,
            note,
            page,
            disabled: self.one_in(6),
            otherwise: self.one_in(4),
            when: self.some(3, |random| random.block(registry, Target::Row(Section::Condition), 3)),
            then: self.some(4, |random| random.block(registry, Target::Row(Section::Action), 3)),
            sentences: self.some(depth, |random| random.sentence(registry, depth - 1)),
        }
    }

    fn block(&mut self, registry: &Registry, target: Target, depth: usize) -> Block {
        let wanted = self.pick(&["", "", "", "", "", "", "code", "and", "if", "for_each", "of", "entry"]);
        let fits = |block: &BlockDefinition| block.fits(target).is_ok() && !stands_alone(&block.id);
        let all: Vec<_> = registry.blocks().filter(|(_, block)| fits(block)).collect();
        let favoured: Vec<_> =
            all.iter().copied().filter(|(_, block)| block.id.starts_with(wanted)).collect();
        let (category, definition) = self.pick(if favoured.is_empty() { &all } else { &favoured });
        let mut block = Block::of_kind(&format!("{}.{}", category.id, definition.id));
        for slot in definition.slots() {
            if slot.ty.is_row() {
                let row = self.some(depth, |random| random.block(registry, slot.ty.target(), depth - 1));
                block.set_row(slot.id, row);
                if slot.ty == SlotType::Actions && self.one_in(4) {
                    block.set_input(slot.id, Input::Value("short".into()));
                }
            } else if slot.ty.takes(SlotType::Any) && depth > 0 && self.one_in(3) {
                block
                    .set_input(slot.id, Input::Block(self.block(registry, Target::Slot(slot.ty), depth - 1)));
            } else if slot.ty.is_listed() || !self.one_in(5) {
                block.set_input(slot.id, Input::Value(self.value(definition, slot)));
            }
        }
        block
    }

    fn value(&mut self, definition: &BlockDefinition, slot: &Slot) -> Value {
        let ty = match slot.ty {
            SlotType::Any => self.pick(&[SlotType::String, SlotType::Number, SlotType::Boolean]),
            ty => ty,
        };
        match ty {
            SlotType::String => self.pick(TEXTS).into(),
            SlotType::Number if self.one_in(8) => " .5 ".into(),
            SlotType::Number => self.pick(NUMBERS).into(),
            SlotType::Boolean => self.one_in(2).into(),
            SlotType::Enum => slot.options[self.below(slot.options.len())].id.as_str().into(),
            SlotType::Entity => self.pick(&["self", "it", "creator", "door", "world"]).into(),
            SlotType::Name => self.pick(VARIABLES).into(),
            SlotType::List => self.pick(LISTS).into(),
            SlotType::Code if definition.argument || definition.event => self.pick(VALUES).into(),
            SlotType::Code => self.pick(STATEMENTS).into(),
            _ => self.pick(&["coin", "boom"]).into(),
        }
    }

    /// Maps as careless clients might leave them: cycles, contested slots, trash, foreign keys and orphans.
    pub fn tangle(&mut self) -> Flat {
        let mut flat = Flat::default();
        for id in (0..14).map(|number| format!("n{number}")) {
            let is_sentence = self.one_in(3);
            if !self.one_in(8) {
                flat.kinds.insert(
                    id.clone(),
                    if is_sentence { "sentence" } else { self.pick(&["a.b", "a.c"]) }.into(),
                );
            }
            let other = format!("n{}", self.below(14));
            let parent = self.pick(&["root", "loose", "trash", &other, &other, &other, &other, &other]);
            let slot = self.pick(if is_sentence {
                &["sub"]
            } else {
                &["when", "then", "1", "1", "2", "row1", "row2", "row2"]
            });
            let order = self.pick(&["a0", "a0", "a1", "a0V", "", "0", "a10", "zz", "Zz", "!"]);
            flat.places.insert(id.clone(), format!("{parent}|{slot}|{order}"));
            for field in ["1", "2", "name", "disabled"] {
                if self.one_in(3) {
                    let value = if self.one_in(2) {
                        self.pick(&["x", "y", ""]).into()
                    } else {
                        self.one_in(2).into()
                    };
                    flat.values.insert(format!("{id}|{field}"), value);
                }
            }
        }
        flat
    }
}

/// Blocks have no blank lines and no comments beside them, so a code block's layout is lost when it comes back as blocks.
pub fn as_blocks_lay_it_out(text: &str) -> String {
    let (code, mut text) = ("else log(i); // why\n\n", text.to_owned());
    while let Some(at) = text.find(code) {
        let indent = text[..at].rsplit('\n').next().unwrap();
        let moved = format!("else log(i);\n{indent}// why\n");
        text.replace_range(at..at + code.len(), &moved);
    }
    text
}
