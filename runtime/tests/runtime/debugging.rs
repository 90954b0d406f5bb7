use prose_lang::{Mapping, Span};
use prose_runtime::Outcome::*;
use prose_runtime::*;

use crate::support::Run;

const PROSE: &str = r#"sentence A: { when: { return (time() > 0) and (wbget(self, "hp") + 1 > 5); } sentence B: {} }
sentence C: { otherwise; }
sentence D: { otherwise; }
sentence E: { events: told("never"); }
sentence F: { page: "other"; }
sentence G: { then: { wait(9); } }
sentence H: { when: { return finds(0); } }
sentence I: { when: { return 1 / 0; } }
sentence J: { events: called("big", "n"); when: { return input("n") > 9; } }
sentence K: { when: { return call("big", 2); } }"#;

#[test]
fn a_watched_object_says_why_each_sentence_did_not_fire() {
    let mut run = Run::new("", 100);
    let start = PROSE.find("(wbget").unwrap() as u32;
    let source_map = &[Mapping { uid: "low".into(), span: Span { start, end: start + 27 } }];
    run.runtime.load(&mut run.game, &[Source { name: "main", prose: PROSE, source_map }]).unwrap();
    run.runtime.set(7, "hp", 3.0.into()).unwrap();
    run.runtime.set(8, "hp", 9.0.into()).unwrap();
    run.runtime.watch(&[7, 8]);
    (0..2).for_each(|_| drop(run.tick()));
    let outcomes = |id| run.runtime.observations(id).iter().map(|it| it.outcome.clone()).collect::<Vec<_>>();
    let no = |block: Option<&str>, line, values: &[f64]| False {
        block: block.map(String::from),
        line,
        values: values.iter().map(|value| (*value).into()).collect(),
    };
    let (a, h, j, k) = (
        no(Some("low"), 1, &[4.0, 5.0]),
        no(None, 7, &[0.0]),
        no(None, 9, &[2.0, 9.0]),
        no(None, 10, &[0.0]),
    );
    assert_eq!(
        outcomes(7),
        [a, ParentFalse, Fired, Otherwise, NoEvent, OtherPage, Waiting, h, Stopped, j, k]
    );
    assert_eq!(outcomes(8)[..3], [Fired, Fired, Otherwise]);
    assert_eq!(outcomes(9), []);
}

#[test]
fn a_breakpoint_names_the_first_object_that_it_fired_for() {
    let mut run = Run::new(PROSE, 100);
    run.runtime.set_breakpoints(vec![("main".into(), "B".into())]);
    run.tick();
    assert_eq!(run.runtime.pause(), None);
    [80, 90].into_iter().for_each(|id| run.runtime.set(id, "hp", 9.0.into()).unwrap());
    run.tick();
    assert_eq!(run.runtime.pause(), Some(&Pause { script: "main".into(), sentence: "B".into(), object: 80 }));
}
