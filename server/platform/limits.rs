//! The service's limits; those of a script itself are in `prose_lang::limits`.

const MIB: usize = 1024 * 1024;

pub const MAX_SCRIPTS: usize = 2_000;
pub const MAX_CATEGORIES: usize = 100;
pub const MAX_CHANNELS: usize = 100;
pub const MAX_CHANNEL_CHARS: usize = 40;
/// A release's note.
pub const MAX_NOTE_CHARS: usize = 10_000;
/// In one script.
pub const MAX_NAMED_VERSIONS: usize = 1_000;
/// In all of one script's threads together.
pub const MAX_COMMENTS: usize = 5_000;
pub const MAX_COMMENT_CHARS: usize = 2_000;
pub const MAX_PEOPLE_IN_SCRIPT: usize = 500;
/// For the names of people, projects and tokens.
pub const MAX_NAME_CHARS: usize = 100;
pub const MAX_USERNAME_CHARS: usize = 40;
pub const MIN_PASSWORD_CHARS: usize = 8;
/// Personal tokens of one person, and build tokens of one project.
pub const MAX_TOKENS: usize = 100;
/// Of one person. One more ends the oldest.
pub const MAX_SESSIONS: usize = 1_000;
pub const MAX_QUOTA_BYTES: i64 = 1 << 50;
/// In one class.
pub const MAX_STUDENTS: usize = 1_000;
/// Of one student's or group's work on one assignment.
pub const MAX_HAND_INS: usize = 50;
/// For instructions and feedback.
pub const MAX_WRITING_CHARS: usize = 20_000;
/// Written as text, in one assignment.
pub const MAX_CHECKS: usize = 50;
pub const MAX_CHECK_BYTES: usize = 64 * 1024;
/// What one check may use: ticks of the game, steps of its own, and the steps and objects of the game's ticks.
pub const MAX_CHECK_TICKS: u64 = 7_200;
pub const MAX_CHECK_STEPS: u64 = 5_000_000;
pub const MAX_CHECK_WORK: u64 = 10_000_000;

/// On one node, unless `--max-connections` says otherwise.
pub const MAX_CONNECTIONS: usize = 20_000;
/// A request's first line and headers.
pub const MAX_HEAD_BYTES: usize = 16 * 1024;
/// A request body from someone who has not logged in.
pub const MAX_ANONYMOUS_BYTES: usize = 4 * 1024;
/// The slowest that a request body may arrive.
pub const MIN_BYTES_A_SECOND: u32 = 500;
/// All of a node's temporary files.
pub const MAX_SPOOLED_BYTES: usize = 3 * 1024 * MIB;

/// A request body that is not a file.
pub const MAX_JSON_BYTES: usize = MIB;
pub const MAX_REGISTRY_FILE_BYTES: usize = MIB;
pub const MAX_TEXT_FILE_BYTES: usize = 16 * MIB;
/// A script as a file, as a shared document with its trash, and as one socket message.
pub const MAX_SCRIPT_BYTES: usize = 64 * MIB;
/// In one socket message. yrs needs about 300 bytes for each, however few it came in.
pub const MAX_WRITES: usize = 2_000_000;
/// A project folder as a zip, and unzipped.
pub const MAX_ZIP_BYTES: usize = 256 * MIB;
pub const MAX_FOLDER_BYTES: usize = 256 * MIB;
/// Those that are not the project's count too.
pub const MAX_ZIP_ENTRIES: usize = 50_000;
/// A zip's list of its files.
pub const MAX_ZIP_DIRECTORY_BYTES: usize = 16 * MIB;
pub const MAX_PRESENCE_BYTES: usize = 4 * 1024;
pub const MAX_SAVE_MARK_BYTES: usize = 64 * 1024;
/// What one socket may have waiting: updates whose predecessors have not come, and "Saved" questions.
pub const MAX_WAITING_MESSAGES: usize = 4_096;
pub const MAX_WAITING_BYTES: usize = 8 * MIB;
/// How far the disk may fall behind a room, before the room stops listening.
pub const MAX_UNSAVED_BYTES: usize = 8 * MIB;
/// How far a socket's reader may fall behind.
pub const MAX_UNSENT_BYTES: usize = 8 * MIB;

/// The images, sounds and music of one project.
pub const MAX_UPLOADS: usize = 500;
pub const MAX_UPLOADS_BYTES: usize = 64 * MIB;
/// Of an exported game's page. itch.io takes no bigger file.
pub const MAX_GAME_FILE_BYTES: usize = 200_000_000;
/// Sockets that play a game: on one node, and of one person there.
pub const MAX_PLAYERS: usize = 2_000;
pub const MAX_GAMES_OF_A_PERSON: usize = 10;
pub const MAX_COMMAND_BYTES: usize = 4 * 1024;
/// A page keeps a sound unpacked, which takes 23 MB a minute.
pub const MAX_SOUND_MINUTES: u64 = 10;
/// Pixels along either side of an animation.
pub const MAX_ANIMATION_SIDE: u32 = 2048;
pub const MAX_ANIMATION_FRAMES: u64 = 1000;
/// In all frames of an animation together.
pub const MAX_ANIMATION_PIXELS: u64 = 128_000_000;
