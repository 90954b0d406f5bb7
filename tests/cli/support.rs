use std::io::Write;
use std::process::Command;
use std::sync::mpsc::{RecvTimeoutError, Sender, channel};
use std::time::Duration;

/// Ends the run, and names the test, if it is held for too long. Cargo would wait for ever.
pub struct Watchdog {
    _held: Sender<()>,
}

impl Watchdog {
    pub fn start() -> Self {
        const LONGEST_TEST: Duration = Duration::from_secs(300);
        let (test, (held, dropped)) = (std::thread::current(), channel());
        std::thread::spawn(move || {
            if dropped.recv_timeout(LONGEST_TEST) == Err(RecvTimeoutError::Timeout) {
                // What `eprintln!` prints is captured, and would be lost.
                let _ = writeln!(std::io::stderr(), "test {} hangs", test.name().unwrap());
                std::process::exit(101);
            }
        });
        Self { _held: held }
    }
}

/// A scratch folder to run `prose` in.
pub struct Desk {
    folder: tempfile::TempDir,
    _watchdog: Watchdog,
}

#[derive(Debug, PartialEq)]
pub struct Outcome {
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Desk {
    pub fn with(files: &[(&str, &str)]) -> Self {
        let desk = Self { folder: tempfile::tempdir().unwrap(), _watchdog: Watchdog::start() };
        files.iter().for_each(|(name, text)| desk.write(name, text));
        desk
    }

    pub fn path(&self, name: &str) -> std::path::PathBuf {
        self.folder.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        let path = self.path(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, content).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_prose"));
        command.args(arguments.split(' ')).current_dir(&self.folder).env_clear();
        command
    }

    pub fn run(&self, arguments: &str) -> Outcome {
        let output = self.command(arguments).output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Outcome {
            code: output.status.code().unwrap(),
            stdout: text(output.stdout),
            stderr: text(output.stderr),
        }
    }

    /// The output of a command that must succeed.
    pub fn ok(&self, arguments: &str) -> String {
        let outcome = self.run(arguments);
        assert_eq!(outcome.code, 0, "{}", outcome.stderr);
        outcome.stdout
    }
}
