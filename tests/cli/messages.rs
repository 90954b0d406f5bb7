//! Messages beside the source that they are about, so that their wording gets read.

use crate::support::Desk;

fn check(name: &str, text: &str) -> String {
    Desk::with(&[(name, text)]).run(&format!("check {name}")).stderr
}

#[test]
fn syntax() {
    insta::assert_snapshot!(check(
        "a.prose",
        r#"sentence Hurt:
{
	evnts: told("hit");
	when:
	{
		return lives = 0;
	}
	then
	{
		say(self, 'ouch');
		let x = 1;
		wait(1)
		say(self, "C:\games");
		say(self, "never closed);
		tell(self "die");
		hide(1e999);
		else {}
	}
	then: {}
}

sentense Heal: {}
function f() { /* and so on
"#
    ));
}

#[test]
fn rules() {
    insta::assert_snapshot!(check(
        "a.prose",
        r#"hide(self);
function round(x, x) { wait(1); on_start; }
sentence A:
{
	events: started(), time();
	when: { var lives = 3; if (livse) hide(self); }
	then:
	{
		on_end;
		if (told("x")) on_start;
		wbset("hp", 3);
		call("jupm");
		say(self, input("height"));
		break;
		return 1;
	}
}
sentence B: { events: called("jump", "height"); then: { return input("hieght"); } }
"#
    ));
}

#[test]
fn hints() {
    insta::assert_snapshot!(check(
        "a.prose",
        r#"sentence A:
{
	when: { return 1 < 2 and time() < 1 and time() > 5; }
	then:
	{
		play_sound("ding");
		say(it, "Score: " + 1 / 0);
		wbset(self, "lives", wbget(self, "lifes"));
		tell_all("die");
		mvoe(self, "up", 1);
	}
}
sentence B: { events: told("dye"); }
"#
    ));
}

#[test]
fn blocks() {
    insta::assert_snapshot!(check(
        "a.json",
        r#"{ "sentences": [{
  "then": [
    { "category": "wb", "id": "wbste" },
    { "category": "events", "id": "started" },
    { "category": "logic", "id": "wait", "inputs": { "2": "spare", "1": "1,5" } },
    { "category": "logic", "id": "wait", "inputs": { "1": { "category": "text", "id": "join" } } },
    { "category": "movement", "id": "move", "inputs": { "1": "lfet" } },
    { "category": "objects", "id": "remove", "inputs": { "1": { "category": "objects", "id": "nearest" } } },
    { "category": "functions", "id": "code", "inputs": { "1": "hide(self);\nshow(" } }
  ],
  "when": [{ "category": "text", "id": "say" }, { "category": "math", "id": "time" }]
}] }"#
    ));
}

#[test]
fn stuck_rules() {
    insta::assert_snapshot!(check("a.stuck", "R > X;\nR B;\nG > 1 ! G -> [B];\n"));
}

#[test]
fn a_project_folder() {
    let desk = Desk::with(&[
        ("project.json", r#"{ "format": 1 }"#),
        ("host.json", r#"{ "functions": [{ "name": "count", "parameters": ["pawns"] }, "hasPathToExit"] }"#),
        ("scripts/a.json", r#"{ "sentences": [{ "note": "To do" }] }"#),
        ("scripts/a.prose", "// Done\n"),
        ("scripts/b.json", "{ \"sentences\": [\n  { \"naem\": \"x\" }\n] }"),
        ("text/aux.stuck", ""),
        (
            "text/level.prose",
            "if (count() > 1) fail();\nif (!hasPathToExits(Pawns.Red)) play_sound(\"buzz\");\n",
        ),
    ]);
    desk.write("text/old.prose", b"// caf\xE9\n");
    insta::assert_snapshot!(desk.run("check .").stderr);
}
