//! Prints `client/src/model/constants.ts`: what the pages must know at once, during a drag or before a module has loaded.

use prose_lang::{builtin, layout, limits, syntax};
use prose_stage::{defaults, limits as stage_limits};
use serde_json::json;

fn main() {
    println!("// Generated from the Rust by `npm run api:constants`. Do not edit.\n");
    for (name, value) in [
        ("BUILT_IN_LOOKS", json!(layout::BUILT_IN_LOOKS)),
        ("KEYWORDS", json!(syntax::keywords().collect::<Vec<_>>())),
        ("OBJECTS", json!(builtin::OBJECTS)),
        ("JSON_MARK", json!(layout::JSON_MARK)),
        ("MAX_DEPTH", json!(limits::MAX_DEPTH)),
        ("MAX_ENTRY_CHARS", json!(limits::MAX_ENTRY_CHARS)),
        ("MAX_LIST_ENTRIES", json!(limits::MAX_LIST_ENTRIES)),
        ("MAX_NAME_LENGTH", json!(limits::MAX_NAME_LENGTH)),
        ("MAX_TEXT_BYTES", json!(limits::MAX_TEXT_BYTES)),
        ("MAX_VALUE_DEPTH", json!(limits::MAX_VALUE_DEPTH)),
        (
            "DEFAULT_SCENERY",
            json!({ "width": defaults::SCENE_WIDTH, "height": defaults::SCENE_HEIGHT, "background": "" }),
        ),
        ("DEFAULT_LOOK", json!(defaults::LOOK)),
        ("DEFAULT_SIDE", json!(defaults::OBJECT_SIDE)),
        ("OBJECT_SIDES", range(stage_limits::SIDES)),
        ("SCENE_SIDES", range(stage_limits::SCENE_SIDES)),
        ("STAND_IN_COLUMNS", json!(defaults::STAND_IN_COLUMNS)),
        ("STAND_IN_LOOK", json!(defaults::STAND_IN_LOOK)),
    ] {
        println!("export const {name} = {value};");
    }
}

fn range((least, most): (f64, f64)) -> serde_json::Value {
    json!({ "least": least, "most": most })
}
