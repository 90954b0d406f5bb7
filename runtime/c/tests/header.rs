//! The API itself is tested from C, by api.c.

#[test]
fn the_header_is_current() {
    let config = cbindgen::Config::from_file("cbindgen.toml").unwrap();
    let bindings = cbindgen::Builder::new().with_config(config).with_src("src/lib.rs").generate().unwrap();
    assert!(
        !bindings.write_to_file("include/prose.h"),
        "prose.h was stale. It has been written again: commit it."
    );
}
