//! The real binary, run on a folder called `game`.

use std::collections::BTreeMap;
use std::io::{Cursor, Write};

use super::desk::Desk;
use super::{Caller, Team};

pub struct Folder {
    pub desk: Desk,
    pub token: String,
    /// The flags that a first call needs.
    pub address: String,
}

impl Folder {
    pub fn new(team: &Team, caller: &Caller) -> Self {
        let token = caller.headers["authorization"].to_str().unwrap().replace("Bearer ", "");
        let project = team.project.replace("/projects/", "");
        let address = format!("--server http://{} --project {project}", team.studio.server.address);
        Self { desk: Desk::with(&[]), token, address }
    }

    pub fn pulled(team: &Team) -> Self {
        let folder = Self::new(team, &team.owner);
        folder.ok(&format!("pull {}", folder.address));
        folder
    }

    /// `pull --force` becomes `pull --force game --token ...`.
    pub fn arguments(&self, command: &str) -> String {
        format!("{command} game --token {}", self.token)
    }

    #[track_caller]
    pub fn ok(&self, command: &str) -> String {
        self.desk.ok(&self.arguments(command))
    }

    /// The message of a command that must fail and leave the folder as it was.
    #[track_caller]
    pub fn refused(&self, command: &str) -> String {
        let before = self.files();
        let outcome = self.desk.run(&self.arguments(command));
        assert_eq!(outcome.code, 1, "{outcome:?}");
        assert!(self.files() == before);
        outcome.stderr
    }

    pub fn read(&self, name: &str) -> String {
        self.desk.read(&format!("game/{name}"))
    }

    pub fn write(&self, name: &str, content: impl ToString) {
        self.desk.write(&format!("game/{name}"), content.to_string());
    }

    #[track_caller]
    pub fn replace(&self, name: &str, old: &str, new: &str) {
        assert!(self.read(name).contains(old), "{name} lacks {old}");
        self.write(name, self.read(name).replacen(old, new, 1));
    }

    pub fn remove(&self, name: &str) {
        std::fs::remove_file(self.desk.path(&format!("game/{name}"))).unwrap();
    }

    pub fn files(&self) -> BTreeMap<String, Vec<u8>> {
        let root = self.desk.path("game");
        let entries =
            walkdir::WalkDir::new(&root).into_iter().flatten().filter(|it| it.file_type().is_file());
        let name =
            |path: &std::path::Path| path.strip_prefix(&root).unwrap().to_str().unwrap().replace('\\', "/");
        entries.map(|entry| (name(entry.path()), std::fs::read(entry.path()).unwrap())).collect()
    }

    /// Those that git would see.
    pub fn sources(&self) -> BTreeMap<String, Vec<u8>> {
        self.files().into_iter().filter(|(path, _)| !path.starts_with(".prose/")).collect()
    }
}

pub fn zip(files: &[(&str, &str)]) -> Vec<u8> {
    zip_of_bytes(&Vec::from_iter(files.iter().map(|(path, text)| (*path, text.as_bytes()))))
}

pub fn zip_of_bytes(files: &[(&str, &[u8])]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (path, content) in files {
        zip.start_file(path, zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(content).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

/// Without what the folder remembers of its server.
pub fn unzip(zip: &[u8]) -> BTreeMap<String, String> {
    let mut archive = zip::ZipArchive::new(Cursor::new(zip)).unwrap();
    let files = (0..archive.len()).map(|at| {
        let file = archive.by_index(at).unwrap();
        (file.name().unwrap().into_owned(), std::io::read_to_string(file).unwrap())
    });
    files.filter(|(path, _)| !path.starts_with(".prose/")).collect()
}
