//! The commands that open a store, and the variables that name it.

use std::ffi::{OsStr, OsString};
use std::io::Read;
use std::process::Stdio;

use crate::support::Desk;

/// With an account in the store `data`.
fn desk() -> Desk {
    let desk = Desk::with(&[("password", "correct horse")]);
    let mut server = desk
        .command("serve --listen 127.0.0.1:0")
        .stdout(Stdio::piped())
        .stderr(Stdio::null())
        .spawn()
        .unwrap();
    server.stdout.as_mut().unwrap().read_exact(&mut [0]).unwrap();
    server.kill().unwrap();
    server.wait().unwrap();
    let password = std::fs::File::open(desk.path("password")).unwrap();
    assert!(desk.command("user add owner --admin").stdin(password).output().unwrap().status.success());
    desk
}

#[test]
fn a_typed_flag_wins_over_a_variable_and_an_empty_one_is_unset() {
    let desk = desk();
    let works =
        |arguments, name, value| desk.command(arguments).env(name, value).output().unwrap().status.success();
    assert!(!works("backup b", "PROSE_DATABASE", "sqlite:elsewhere.db"));
    assert!(works("backup b --data data", "PROSE_DATABASE", "sqlite:elsewhere.db"));
    assert!(works("backup b", "PROSE_DATABASE", ""));
    assert_eq!(desk.run("backup b --data data --database sqlite:elsewhere.db").code, 2);
    desk.write("a.prose", "");
    assert!(works("check a.prose", "PROSE_JSON", "1"));
}

#[test]
fn a_damaged_store_is_named_with_its_fault() {
    let desk = Desk::with(&[("data/prose.db", &"garbage ".repeat(1000))]);
    for command in ["backup b", "serve --listen 127.0.0.1:0"] {
        assert_eq!(desk.run(command).stderr, "error: cannot open data/prose.db: file is not a database\n");
    }
    assert!(desk.run("restore data --data new").stderr.starts_with("error: cannot read data: "));
}

#[test]
fn a_database_is_neither_restored_without_its_log_nor_replaced_by_a_backup() {
    let (desk, other) = (desk(), desk());
    desk.ok("backup copy.db");
    desk.write("copy.db-wal", "commits");
    assert!(desk.run("restore copy.db --data new").stderr.contains("newest changes are in"));
    for file in [desk.path("copy.db"), desk.path("copy.db-wal"), other.path("data/prose.db")] {
        let before = std::fs::read(&file).unwrap();
        assert!(!desk.command("backup").arg(&file).output().unwrap().status.success());
        assert!(std::fs::read(&file).unwrap() == before);
    }
}

#[cfg(unix)]
#[test]
fn a_backup_goes_through_a_link_and_never_replaces_one() {
    let desk = desk();
    desk.write("disk/real", "old");
    for (link, target) in [("link", "disk/real"), ("loose", "unplugged/real")] {
        std::os::unix::fs::symlink(target, desk.path(link)).unwrap();
    }
    desk.ok("backup link");
    desk.ok("restore disk/real --data restored");
    assert!(desk.run("backup loose").stderr.contains("is not a plain file"));
}

#[cfg(unix)]
#[test]
fn a_path_is_taken_letter_for_letter() {
    let desk = desk();
    desk.ok("backup first");
    let mut names =
        ["100%25 a", "%FF", "a#b", "file:é+&", "what?mode=ro", r"C:\Users\Ada"].map(OsString::from).to_vec();
    // macOS has no such names.
    #[cfg(target_os = "linux")]
    names.push(std::os::unix::ffi::OsStringExt::from_vec(b"caf\xe9".to_vec()));
    for name in names {
        let folder = desk.path("").join(&name);
        let run = |command: &str, arguments: &[&OsStr]| {
            let output = desk.command(command).args(arguments).env("TMPDIR", &folder).output().unwrap();
            assert!(output.status.success(), "{name:?}: {}", String::from_utf8_lossy(&output.stderr));
        };
        std::fs::create_dir(&folder).unwrap();
        let (backup, mut database) = (folder.join(&name), OsString::from("sqlite:"));
        database.push(std::path::Path::new(&name).join("other.db"));
        run("restore first --data", &[&name]);
        run("backup --data", &[&name, backup.as_ref()]);
        run("restore --database", &[&database, backup.as_ref()]);
        for file in ["prose.db".as_ref(), "other.db".as_ref(), name.as_os_str()] {
            assert!(folder.join(file).metadata().unwrap().len() > 0, "{file:?} in {name:?}");
        }
    }
}

#[test]
fn a_database_that_is_written_as_a_url_is_not_taken_for_a_new_one() {
    let desk = desk();
    desk.ok("backup b --database sqlite://data/prose.db");
    for written in ["sqlite:data/prose.db?mode=rwc", "sqlite:d%61ta/prose.db"] {
        let refusal = desk.run(&format!("restore b --database {written}")).stderr;
        assert!(refusal.contains("write sqlite:data/prose.db\n"), "{refusal}");
    }
    assert_eq!(desk.run("restore b --database sqlite::memory:").code, 2);
}
