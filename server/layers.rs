//! Keeps the imports between the server's folders running one way.

use std::fs;

use walkdir::WalkDir;

/// Each may import only from those before it. docs/architecture.md says what each is for.
const LAYERS: &str = "platform media realtime accounts sync versions build projects analysis play delivery folders export \
                      review signup classes erasure operations services api server cli";

#[test]
fn imports_run_one_way() {
    let layer = |name: &str| LAYERS.split_whitespace().position(|layer| layer == name);
    let mut faults = Vec::new();
    for file in WalkDir::new("server").into_iter().flatten().filter(|entry| entry.file_type().is_file()) {
        let folder = file.path().iter().nth(1).unwrap().to_str().unwrap().trim_end_matches(".rs");
        if ["lib", "main", "layers"].contains(&folder) {
            continue;
        }
        let own = layer(folder).unwrap_or_else(|| panic!("give {folder} its place in LAYERS"));
        for path in fs::read_to_string(file.path()).unwrap().split("crate::").skip(1) {
            let list = path
                .strip_prefix('{')
                .map_or(vec![path], |list| list.split(';').next().unwrap().split(',').collect());
            let names =
                list.into_iter().flat_map(|item| item.trim().split(|it: char| !it.is_alphabetic()).next());
            let upward = names.filter(|name| layer(name) > Some(own));
            faults.extend(upward.map(|name| format!("{} imports {name}", file.path().display())));
        }
    }
    assert_eq!(faults, [""; 0]);
}
