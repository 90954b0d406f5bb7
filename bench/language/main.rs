//! Our side of the benchmark. It reads script files from stdin, one a line, and prints CPU milliseconds as JSON.
//!
//! The first script is the one that is timed, and any others are the rest of its project.

use std::hint::black_box;
use std::sync::Arc;

use cpu_time::ProcessTime;
use prose_lang::*;
use serde_json::json;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// The median of at least five runs, after one to warm up. Freeing the result counts.
fn time<T>(mut work: impl FnMut() -> T) -> f64 {
    let mut once = || {
        let start = ProcessTime::now();
        drop(black_box(work()));
        start.elapsed().as_secs_f64() * 1000.0
    };
    let runs = ((150.0 / once()) as usize).clamp(5, 200);
    let mut times: Vec<_> = (0..runs).map(|_| once()).collect();
    times.sort_by(f64::total_cmp);
    times[runs / 2]
}

fn standard() -> Registry {
    let files =
        std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../../res/Scripting/blocks")).unwrap();
    let texts = files.map(|file| std::fs::read_to_string(file.unwrap().path()).unwrap());
    Registry::new(texts.map(|text| Arc::new(Category::parse(&text).unwrap())).collect())
}

fn main() {
    let registry = &standard();
    let files: Vec<_> = std::io::stdin().lines().map(Result::unwrap).collect();
    let scripts: Vec<_> = files.iter().map(|file| Script::parse(file).unwrap()).collect();
    let (file, script) = (&files[0], &scripts[0]);
    let compiled = compile(script, registry, None);
    let prose = &compiled.prose;
    assert!(!compiled.has_errors());

    // What the server does after an edit, once it has the tree.
    let facts: Vec<_> = scripts.iter().map(|script| Facts::new(Source::Blocks(script), registry)).collect();
    let mut index: Index = facts.iter().collect();
    let hints = time(|| {
        let fresh = Facts::new(Source::Blocks(script), registry);
        index.remove(&facts[0]);
        index.add(&fresh);
        (compile(script, registry, None), index.problems(&fresh, registry, None))
    });
    if files.len() > 1 {
        return println!("{}", json!({ "hints": hints }));
    }

    let mut flat = Flat::default();
    flat.apply(flat.edits_to(script, 1));
    let edited = prose.replacen("wbset(self, \"", "wbset(self, \"new ", 1);
    assert_eq!(apply_text(script, &edited, &flat, registry, 1).unwrap().len(), 1);
    assert_eq!(&compile(&decompile(prose, registry).unwrap(), registry, None).prose, prose);
    assert_eq!(&Source::Prose(prose).format().unwrap(), prose);
    let times = json!({
        "prose": prose,
        "hints": hints,
        "compile": time(|| compile(&Script::parse(file).unwrap(), registry, None)),
        "parse": time(|| syntax::parse(prose)),
        "check": time(|| check_file("script.prose", prose.as_bytes(), registry)),
        "format": time(|| Source::Prose(prose).format()),
        "decompile": time(|| decompile(prose, registry).unwrap().to_json()),
        "read": time(|| flat.read()),
        "replace": time(|| flat.edits_to(script, 1)),
        "apply": time(|| apply_text(script, &edited, &flat, registry, 1)),
    });
    println!("{times}");
}
