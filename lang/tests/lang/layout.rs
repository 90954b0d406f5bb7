use proptest::prelude::*;
use prose_lang::layout::{AssetKind, Layout, Upload};
use prose_lang::*;
use serde_json::json;

const MANIFEST: &str =
    r#"{ "prefabs": [{ "id": "coin", "name": "Coin" }], "scenes": [{ "id": "one", "name": "One" }] }"#;
const GIF: &[u8] = b"GIF89a\x02\x00\x02\x00\x80\x00\x00\x00\x00\x00\xff\xff\xff;";

fn folder(files: &[(&str, &[u8])]) -> Files {
    let all = [("project.json", MANIFEST.as_bytes())].into_iter().chain(files.iter().copied());
    all.map(|(path, bytes)| (path.into(), bytes.into())).collect()
}

fn complaints(files: &[(&str, &[u8])]) -> Vec<String> {
    let said = |file: Checked| {
        file.diagnostics.into_iter().map(move |it| {
            let line = it.span.map_or(1, |span| line_and_column(&file.text, span.start as usize).0);
            format!("{}:{line} {} {}", file.path, it.message, it.hint.unwrap_or_default()).trim().to_owned()
        })
    };
    check_folder(&folder(files), &[]).into_iter().flat_map(said).collect()
}

#[test]
fn scenes_prefabs_and_uploads_survive_the_folder() {
    let scene =
        b"\xEF\xBB\xBF// Ours.\r\n{ \"objects\": [{ \"x\": 3 }, { \"uid\": \"o1\" }, { \"uid\": \"o1\" },] }";
    let files = folder(&[
        ("Scenes/one.JSON", scene),
        ("prefabs.json", br#"{ "coin": { "look": "coin", "whiteboard": { "worth": 5 } } }"#),
        ("images/logo.PNG", GIF),
    ]);
    let project = Project::from_files(&files, &[]).unwrap();
    let uids: Vec<_> = project.layout.scenes["one"].objects.iter().map(|object| &object.uid).collect();
    assert_eq!(uids, ["one-1", "o1", "one-2"]);
    let written = project.to_files().unwrap();
    assert_eq!(written["images/logo.gif"], GIF);
    assert!(str::from_utf8(&written["scenes/one.json"]).unwrap().contains("\"x\": 3\n"));
    assert_eq!(Project::from_files(&written, &[]).unwrap().to_files().unwrap(), written);
}

#[test]
fn the_copy_of_a_scene_gets_the_fresh_uids() {
    let scene = br#"{ "objects": [{ "uid": "o1" }] }"#;
    let project =
        Project::from_files(&folder(&[("scenes/one.json", scene), ("scenes/copy.json", scene)]), &[]);
    let scenes = project.unwrap().layout.scenes;
    assert_eq!(["one", "copy"].map(|id| &scenes[id].objects[0].uid), ["o1", "copy-1"]);
}

#[test]
fn mistakes_are_named_with_their_line() {
    assert_eq!(
        complaints(&[(
            "scenes/one.json",
            b"{ \"objects\": [\n{ \"prefab\": \"coinn\" },\n{ \"scripts\": [\"x\"] }] }"
        )]),
        [
            "scenes/one.json:2 “coinn” is not among the prefabs in project.json. Did you mean “coin”?",
            "scenes/one.json:3 The project has no script called “x”."
        ]
    );
    assert_eq!(
        complaints(&[("prefabs.json", b"{ \"coin\": {\n\"colour\": \"red\" } }")]),
        ["prefabs.json:2 There is no field called “colour”. Did you mean “color”?"]
    );
}

#[test]
fn an_upload_is_judged_by_its_bytes() {
    let refusal = |shelf, bytes: &[u8]| Upload::read(shelf, bytes.into()).unwrap_err();
    assert!(refusal(AssetKind::Images, b"<svg xmlns='http://www.w3.org/2000/svg'/>").contains("not a PNG"));
    assert!(refusal(AssetKind::Images, b"").contains("not a PNG"));
    assert!(refusal(AssetKind::Sounds, GIF).contains("not a WAV"));
    assert!(refusal(AssetKind::Music, &b"OggS".repeat(limits::MAX_UPLOAD_BYTES / 4 + 1)).contains("8 MiB"));
    assert_eq!(Upload::read(AssetKind::Sounds, b"RIFF\0\0\0\0WAVEfmt ".into()).unwrap().extension, "wav");
}

/// A scene, an x, and how many scripts.
type Traits = (i32, Option<i32>, usize);

fn layouts() -> impl Strategy<Value = Layout> {
    let uids = prop::sample::subsequence(vec!["a", "b", "c", "d", "e"], 0..=5).prop_shuffle();
    let traits = prop::collection::vec((0..2i32, prop::option::of(0..2i32), 0..3usize), 6);
    (uids, traits).prop_map(|(uids, traits): (Vec<&str>, Vec<Traits>)| {
        let thing = |uid: &str, (_, x, extras): Traits| {
            let whiteboard = &[json!({}), json!({ "a|b:c": "text" }), json!({ "on": true })][extras];
            let fields =
                json!({ "uid": uid, "x": x, "scripts": (["p", "q"][..extras]), "whiteboard": whiteboard });
            serde_json::from_value(fields).unwrap()
        };
        let mut layout = Layout::default();
        for (uid, traits) in uids.iter().zip(&traits) {
            layout.scenes.entry(traits.0.to_string()).or_default().objects.push(thing(uid, *traits));
        }
        layout
            .prefabs
            .extend(Some(("coin".into(), thing("", traits[5]))).filter(|it| it.1 != Default::default()));
        layout
    })
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn objects_find_room_between_any_order_keys(
        keys in prop::collection::vec("a[0z~][-0~é]{0,2}", 5), before in layouts(), wanted in layouts(),
    ) {
        let mut flat = Flat::default();
        flat.apply(flat.layout_edits(&Layout::default(), &before));
        flat.places.extend(["a", "b", "c", "d", "e"].into_iter().zip(keys).map(|(uid, key)| (uid.into(), format!("loose||{key}"))));
        flat.apply(flat.layout_edits(&flat.layout(), &wanted));
        prop_assert_eq!(flat.layout(), wanted);
    }

    #[test]
    fn the_maps_read_as_each_layout_that_is_written_to_them(steps in prop::collection::vec(layouts(), 1..5)) {
        let mut flat = Flat::default();
        for wanted in steps {
            flat.apply(flat.layout_edits(&flat.layout(), &wanted));
            prop_assert_eq!(&flat.layout(), &wanted);
            prop_assert_eq!(flat.layout_edits(&wanted, &wanted), []);
        }
    }
}
