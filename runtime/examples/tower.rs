use prose_runtime::{Call, Error, Event, Host, NewObject, ObjectId, Runtime, Source, Target, Value};

struct Game {
    shots: Vec<(ObjectId, String)>,
}

impl Host for Game {
    // Loading asks about each function, event and constant that the scripts use.
    fn function(&mut self, name: &str) -> Option<u32> {
        (name == "fire").then_some(0)
    }

    fn has_event(&mut self, name: &str) -> bool {
        name == "creep_near"
    }

    // `function` is the number given above. An `Err` is a fault in the sentence that called.
    fn call(&mut self, _function: u32, call: &mut Call) -> Result<Value<'_>, String> {
        let target = call.object(0)?.ok_or("There is nothing to fire at.")?;
        self.shots.push((target, call.text(1)?.into_owned()));
        Ok(Value::ZERO)
    }
}

const TOWER: &str = r#"sentence Shoot: {
    events: creep_near();
    then: { fire(it, Ammo.Ice); wbadd(it, "hp", -1); }
}"#;

fn main() -> Result<(), Error> {
    let (mut game, mut runtime) = (Game { shots: Vec::new() }, Runtime::new(1));
    // Or `load_bundle`. Call either again, between two ticks, to reload.
    runtime.load(&mut game, &[Source::new("tower", TOWER)])?;
    runtime.define_prefab("creep", &[], &[("hp", 3.0.into())])?;
    runtime.add(NewObject { id: 1, scripts: &["tower"], ..NewObject::default() })?;
    runtime.add(NewObject { id: 2, prefab: Some("creep"), ..NewObject::default() })?;

    runtime.raise(Event { name: "creep_near", arguments: &[], to: Target::Object(1), it: Some(2) })?;
    for fault in runtime.tick(&mut game, 1.0 / 60.0) {
        eprintln!("{fault}");
    }
    assert_eq!(game.shots, [(2, "Ammo.Ice".into())]);
    assert_eq!(runtime.get(2, "hp"), 2.0.into());
    Ok(())
}
