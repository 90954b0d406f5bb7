//! From Prose to bytecode. Keys become columns, and the game's functions become its own numbers for them.

mod call;
mod condition;
mod expression;
mod fingerprint;
mod lists;
mod repeat;
mod sentence;
mod shared;
mod statement;
mod vectorize;

use std::sync::Arc;

use foldhash::HashMap;
use prose_lang::Span;
use prose_lang::syntax::{File, Item};

use self::shared::Shared;
use crate::program::{Function, Listener, Program, Script, Sentence, Variable};
use crate::source::Places;
use crate::state::State;
use crate::vm::{Op, REGISTERS, Register};
use crate::word::Word;
use crate::{Error, Host, Needs, Source};

/// Adds texts, columns and casts to the state, which changes nothing that a script can see.
pub fn compile(sources: &[Source], state: &mut State, host: &mut dyn Host) -> Result<Program, Error> {
    let (mut program, mut missing, mut shared) = (Program::default(), Needs::default(), Shared::default());
    let compiled = sources.iter().try_for_each(|source| {
        let places = Places::new(source);
        let refuse = |places: &Places, span, message| Error::Script {
            script: source.name.into(),
            line: places.line(span),
            message,
        };
        if program.scripts.iter().any(|script| script.name == source.name) {
            return Err(refuse(&places, Span::default(), "Another script has the same name.".into()));
        }
        let parsed = prose_lang::load(source.prose);
        if let Some(error) = parsed.diagnostics.into_iter().find(|diagnostic| diagnostic.is_error()) {
            return Err(refuse(&places, error.span.unwrap_or_default(), error.message));
        }
        let (script, cast) = (program.scripts.len(), state.objects.cast(source.name));
        program.scripts.push(Script {
            name: source.name.into(),
            places,
            start: program.code.len() as u32,
            check: None,
        });
        let (functions, library, labels, unit, refusal) = Default::default();
        let (missing, shared) = (&mut missing, &mut shared);
        let mut compiler = Compiler {
            program: &mut program,
            state,
            host,
            missing,
            shared,
            script,
            cast,
            functions,
            library,
            labels,
            unit,
            refusal,
        };
        compiler.file(&parsed.tree);
        compiler
            .refusal
            .map_or(Ok(()), |(span, message)| Err(refuse(&program.scripts[script].places, span, message)))
    });
    shared.link(&mut program, state);
    state.boards.settle();
    compiled?;
    if missing == Needs::default() { Ok(program) } else { Err(Error::Missing(missing.into())) }
}

/// Compiles one script.
struct Compiler<'a> {
    program: &'a mut Program,
    state: &'a mut State,
    host: &'a mut dyn Host,
    missing: &'a mut Needs,
    shared: &'a mut Shared,
    /// The first call of the library with the wrong number of values. Only now is it known not to be the game's.
    refusal: Option<(Span, String)>,
    script: usize,
    cast: usize,
    functions: HashMap<Callee<'a>, u32>,
    /// For each name of the library that the script calls, whether the game leaves it to the library.
    library: HashMap<&'a str, bool>,
    /// Where each label is. Jumps hold labels until the script is done.
    labels: Vec<u32>,
    unit: Unit<'a>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Callee<'a> {
    Function(&'a str),
    Sentence(&'a str),
    Shared(&'a str),
}

type Label = u32;

/// What is known inside one sentence, function or check.
#[derive(Default)]
struct Unit<'a> {
    /// Innermost last.
    variables: Vec<(Arc<Variable>, Register)>,
    /// The inputs of a `called` sentence, which fill the first registers.
    inputs: Vec<&'a str>,
    /// The constants that are in registers for as long as the outermost loop lasts.
    hoisted: Vec<(Word, Register)>,
    /// The first free register.
    top: usize,
    /// Where `continue` and `break` go.
    loops: Vec<(Label, Label)>,
    /// Where a `return` goes in a WHEN: the labels for true and for false.
    answer: Option<(Label, Label)>,
    sentence: usize,
    is_function: bool,
    /// Instructions that go after the unit's end, out of the way.
    misses: Vec<(Label, Op, Span)>,
}

impl<'a> Compiler<'a> {
    fn file(&mut self, file: &'a File) {
        let start = self.program.code.len();
        let written = file.functions().map(|function| Callee::Function(&function.name));
        let called = file.sentences().filter_map(|sentence| Some(sentence::signature(sentence)?.0));
        for callee in written.chain(called) {
            self.functions.insert(callee, self.program.functions.len() as u32);
            self.program.functions.push(Function::default());
        }
        for function in file.functions() {
            self.function(Callee::Function(&function.name), function.name_span, None, |compiler| {
                for parameter in &function.parameters {
                    let register = compiler.reserve();
                    compiler.name_variable(parameter, register);
                }
                compiler.block(&function.body);
            });
        }
        let tops = self.siblings(&file.sentences().collect::<Vec<_>>(), None);
        let functions = self.functions.values().map(|function| self.program.functions[*function as usize]);
        let code = |Function { start, steps, .. }| &self.program.code[start as usize..][..steps as usize];
        let writes = vectorize::Writes::of(functions.flat_map(code));
        tops.iter().for_each(|top| self.settle_vectorized(*top, &writes));
        self.count_plain(&tops);
        let starts =
            |it: &Sentence| !it.otherwise && it.listeners.iter().any(|it| matches!(it, Listener::Started));
        self.program.starters.extend(tops.iter().filter(|top| starts(&self.program.sentences[**top])));
        self.program.tops.extend(tops);
        if file.is_check() {
            let start = self.unit(Span::default(), |compiler| {
                for item in &file.items {
                    if let Item::Statement(statement) = item {
                        compiler.statement(statement);
                    }
                }
            });
            self.program.scripts[self.script].check = Some(start);
        }
        for goto in self.program.code[start..].iter_mut().filter_map(Op::goto_mut) {
            *goto = self.labels[*goto as usize];
        }
    }

    /// Compiles code that starts with empty registers, and gives its start.
    fn unit(&mut self, span: Span, body: impl FnOnce(&mut Self)) -> u32 {
        let start = self.here();
        self.unit = Unit::default();
        body(self);
        self.leave(None, span);
        for (label, miss, span) in std::mem::take(&mut self.unit.misses) {
            self.place(label);
            self.emit(miss, span);
        }
        start
    }

    fn function(
        &mut self,
        callee: Callee<'a>,
        span: Span,
        sentence: Option<usize>,
        body: impl FnOnce(&mut Self),
    ) {
        let start = self.unit(span, |compiler| {
            compiler.unit.is_function = true;
            body(compiler);
        });
        self.program.functions[self.functions[&callee] as usize] =
            Function { start, steps: self.here() - start, sentence };
    }

    fn here(&self) -> u32 {
        self.program.code.len() as u32
    }

    fn emit(&mut self, op: Op, span: Span) {
        self.program.code.push(op);
        self.program.spans.push(span);
    }

    fn label(&mut self) -> Label {
        self.labels.push(0);
        self.labels.len() as Label - 1
    }

    fn place(&mut self, label: Label) {
        self.labels[label as usize] = self.here();
    }

    fn reserve(&mut self) -> Register {
        assert!(self.unit.top < REGISTERS, "loading has checked that there are not so many values at once");
        self.unit.top += 1;
        self.unit.top as Register - 1
    }

    fn name_variable(&mut self, name: &str, register: Register) {
        let variable = Variable { name: name.into(), outer: self.innermost() };
        self.unit.variables.push((variable.into(), register));
    }

    fn innermost(&self) -> Option<Arc<Variable>> {
        self.unit.variables.last().map(|(variable, _)| variable.clone())
    }

    /// Frees the registers and variables that `inside` takes.
    fn scope<T>(&mut self, inside: impl FnOnce(&mut Self) -> T) -> T {
        let (top, variables) = (self.unit.top, self.unit.variables.len());
        let result = inside(self);
        self.unit.top = top;
        self.unit.variables.truncate(variables);
        result
    }

    fn text(&mut self, text: &str) -> Word {
        let word = self.state.texts.intern(text);
        self.program.constants.push(word);
        word
    }
}
