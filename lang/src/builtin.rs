//! The calls that belong to the language. Every other call goes to a script's own function, or to the game.
//!
//! The built-in calls are reserved. Those of the library give way to a script or a game that has its own of that name.

use std::sync::LazyLock;

use foldhash::HashMap;

use crate::SlotType::{self, Any, Boolean, Entity, List, Number, Object, String as Text};

/// The names that stand for objects.
pub const OBJECTS: [&str; 4] = ["self", "it", "creator", "world"];

/// The kind of name that a function has when the whole project shares it.
pub(crate) const SHARED_FUNCTION: &str = "shared function";

#[derive(Debug, Clone, Copy)]
pub struct Builtin {
    pub name: &'static str,
    pub parameters: &'static [SlotType],
    /// How many of the parameters must be given.
    pub required: usize,
    /// Whether the last parameter may be given any number of times.
    pub repeats: bool,
    pub returns: SlotType,
    pub event: bool,
    pub binds_it: bool,
    pub is_library: bool,
    /// The parameter that holds a name: its index, the kind of name, and whether the call sets it.
    pub(crate) names: Option<(usize, &'static str, bool)>,
}

const fn call(name: &'static str, parameters: &'static [SlotType], returns: SlotType) -> Builtin {
    let required = parameters.len();
    Builtin {
        name,
        parameters,
        required,
        repeats: false,
        returns,
        event: false,
        binds_it: false,
        is_library: false,
        names: None,
    }
}

const fn library_call(name: &'static str, parameters: &'static [SlotType], returns: SlotType) -> Builtin {
    Builtin { is_library: true, ..call(name, parameters, returns) }
}

impl Builtin {
    const fn event(self) -> Self {
        Self { event: true, ..self }
    }

    const fn binds_it(self) -> Self {
        Self { binds_it: true, ..self }
    }

    const fn last_is_optional(self) -> Self {
        Self { required: self.required - 1, ..self }
    }

    const fn last_repeats(self) -> Self {
        Self { repeats: true, ..self.last_is_optional() }
    }

    const fn sets(self, index: usize, kind: &'static str) -> Self {
        Self { names: Some((index, kind, true)), ..self }
    }

    const fn uses(self, index: usize, kind: &'static str) -> Self {
        Self { names: Some((index, kind, false)), ..self }
    }

    pub fn accepts(&self, count: usize) -> bool {
        count >= self.required && (self.repeats || count <= self.parameters.len())
    }
}

pub const BUILTINS: &[Builtin] = &[
    call("started", &[], Boolean).event(),
    call("told", &[Text], Boolean).event().binds_it().uses(0, "message"),
    call("every", &[Number], Boolean).event(),
    call("called", &[Text, Text], Boolean).event().last_repeats().sets(0, "function"),
    call("tell", &[Entity, Text, Any], Any).last_is_optional().sets(1, "message"),
    call("tell_every", &[Object, Text, Any], Any).last_is_optional().sets(1, "message"),
    call("tell_all", &[Text, Any], Any).last_is_optional().sets(0, "message"),
    call("message_value", &[], Any),
    call("wbget", &[Entity, Text], Any).uses(1, "key"),
    call("wbset", &[Entity, Text, Any], Any).sets(1, "key"),
    call("wbadd", &[Entity, Text, Number], Any).sets(1, "key"),
    call("call", &[Text, Any], Any).last_repeats().uses(0, "function"),
    call("shared called", &[Text, Text], Boolean).event().last_repeats().sets(0, SHARED_FUNCTION),
    call("shared call", &[Text, Any], Any).last_repeats().uses(0, SHARED_FUNCTION),
    call("input", &[Text], Any).uses(0, "parameter"),
    call("wait", &[Number], Any),
    call("set_page", &[Text], Any).sets(0, "page"),
    call("page", &[], Text),
    call("time", &[], Number),
    call("delta_time", &[], Number),
    call("spawn", &[Object], Entity).binds_it(),
    call("remove", &[Entity], Any),
    call("exists", &[Entity], Boolean),
    call("is_a", &[Entity, Object], Boolean),
    call("count_of", &[Object], Number),
    call("object", &[Text], Entity),
    call("random", &[Number, Number], Number),
    call("chance", &[Number], Boolean),
    call("round", &[Number, Number], Number).last_is_optional(),
    call("floor", &[Number], Number),
    call("ceil", &[Number], Number),
    call("abs", &[Number], Number),
    call("sqrt", &[Number], Number),
    call("sin", &[Number], Number),
    call("cos", &[Number], Number),
    call("pow", &[Number, Number], Number),
    call("min", &[Number, Number], Number),
    call("max", &[Number, Number], Number),
    call("join", &[Text, Text], Text),
    call("length", &[Text], Number),
    call("contains", &[Text, Text], Boolean),
    call("fail", &[Text], Any).last_is_optional(),
];

pub const LIBRARY: &[Builtin] = &[
    library_call("wbappend", &[Entity, Text, Any], Any).sets(1, "key"),
    library_call("wbinsert", &[Entity, Text, Number, Any], Any).sets(1, "key"),
    library_call("wbreplace", &[Entity, Text, Any, Any], Any).sets(1, "key"),
    library_call("wbremove", &[Entity, Text, Any], Any).uses(1, "key"),
    library_call("wbremove_value", &[Entity, Text, Any], Any).uses(1, "key"),
    library_call("appended", &[List, Any], List),
    library_call("inserted", &[List, Number, Any], List),
    library_call("replaced", &[List, Any, Any], List),
    library_call("without", &[List, Any], List),
    library_call("index_of", &[Any, Any], Number),
    library_call("sorted", &[List, Any], List).last_is_optional(),
    library_call("reversed", &[List], List),
    library_call("shuffled", &[List], List),
    library_call("pick_from", &[List], Any),
    library_call("keys_of", &[List], List),
    library_call("objects_of", &[Object], List),
    library_call("part_of", &[Any, Number, Number], Any),
    library_call("letter_of", &[Text, Number], Text),
    library_call("split_text", &[Text, Text], List),
    library_call("join_items", &[List, Text], Text),
    library_call("upper_case", &[Text], Text),
    library_call("lower_case", &[Text], Text),
    library_call("to_number", &[Text], Number),
    library_call("is_number", &[Any], Boolean),
    library_call("same_words", &[Text, Text], Boolean),
    library_call("event_value", &[Number], Any),
];

type ByName = HashMap<&'static str, &'static Builtin>;

fn by_name(calls: &'static [Builtin]) -> ByName {
    calls.iter().map(|call| (call.name, call)).collect()
}

pub fn builtin(name: &str) -> Option<&'static Builtin> {
    static BY_NAME: LazyLock<ByName> = LazyLock::new(|| by_name(BUILTINS));
    BY_NAME.get(name).copied()
}

pub fn library(name: &str) -> Option<&'static Builtin> {
    static BY_NAME: LazyLock<ByName> = LazyLock::new(|| by_name(LIBRARY));
    BY_NAME.get(name).copied()
}

/// Whether this event makes its sentence a function.
pub fn defines_function(event: &str) -> bool {
    matches!(event, "called" | "shared called")
}
