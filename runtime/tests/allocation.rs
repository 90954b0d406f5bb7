//! A steady tick allocates nothing. This is a program of its own, since it replaces the allocator.

use std::fmt::Write;

use allocation_counter::measure;
use prose_runtime::*;

const PROSE: &str = r#"
function half(n) { return n / 2; }
sentence Poll: { when: { return wbget(self, "n") < 9; } then: { wbadd(self, "n", 1); on_end; wbset(self, "n", 0); } }
sentence Call: { otherwise; then: { say(self, join("It is ", half(random(1, 1e9)))); wbset(self, random(0, 1), page()); } }
sentence Send: { events: every(0.1), key_pressed("up"); then: { tell(self, "a", 1); tell_every("spark", "a"); } }
sentence Wait: { events: told("a"); then: { var n = message_value(); wait(0.05); spawn("spark"); wait(n / 50); remove(it); } }
"#;

#[derive(Default)]
struct Game {
    said: String,
    last_id: ObjectId,
}

impl Host for Game {
    fn function(&mut self, _: &str) -> Option<u32> {
        Some(0)
    }

    fn call(&mut self, _: u32, call: &mut Call) -> Result<Value<'_>, String> {
        self.said.clear();
        write!(self.said, "{}", call.value(1)?).unwrap();
        Ok(self.said.as_str().into())
    }

    fn has_event(&mut self, _: &str) -> bool {
        true
    }

    fn spawn(&mut self, _: &str, _: Option<ObjectId>) -> Result<ObjectId, String> {
        self.last_id += 1;
        Ok(self.last_id)
    }
}

#[test]
fn a_steady_tick_allocates_nothing() {
    let (mut runtime, mut game) = (Runtime::new(0), Game { said: String::with_capacity(99), last_id: 100 });
    runtime.load(&mut game, &[Source::new("main", PROSE)]).unwrap();
    (1..=10)
        .for_each(|id| runtime.add(NewObject { id, scripts: &["main"], ..NewObject::default() }).unwrap());
    let mut play = |ticks| {
        for _ in 0..ticks {
            runtime
                .raise(Event { name: "key_pressed", arguments: &["up".into()], ..Event::default() })
                .unwrap();
            assert_eq!(runtime.tick(&mut game, 0.02), []);
        }
    };
    assert!(measure(|| play(400)).count_total > 0);
    assert_eq!(measure(|| play(400)).count_total, 0);
    assert!(game.last_id > 1_000 && game.said.starts_with("It is "));
}
