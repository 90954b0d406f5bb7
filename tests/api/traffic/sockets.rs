use std::io::Read;

use flate2::Compression;
use flate2::bufread::DeflateEncoder;

use super::{MIB, Wire, assert_status, reconfigured};
use crate::support::socket::{Editor, Socket, framed};
use crate::support::{Caller, Team, eventually, saying};

/// One person may then keep a little over 8 MiB.
const MEMORY: usize = 64 * MIB;
const PART: u8 = 103;
/// The first bytes of frames.
const WHOLE: u8 = 0x82;
const FIRST_FRAGMENT: u8 = 0x02;

async fn small_server() -> (Team, String, Caller) {
    let team = reconfigured(Team::start().await, |config| config.memory = MEMORY).await;
    let (script, other) = (team.put_script("a", saying("hi")).await, team.member("editor").await);
    (team, script, other)
}

impl Wire {
    pub(super) async fn websocket(caller: &Caller, path: &str) -> Self {
        let upgrade = "connection: upgrade\r\nupgrade: websocket\r\nsec-websocket-version: 13\r\n\
                       sec-websocket-key: AAAAAAAAAAAAAAAAAAAAAA==\r\n";
        let mut wire = Self::begin(caller, &format!("GET {path}"), upgrade).await;
        assert_status(&wire.head().await, 101);
        wire
    }

    /// The header of a frame whose mask changes nothing.
    async fn begin_frame(&mut self, first_byte: u8, length: usize) {
        self.send([&[first_byte, 0x80 | 127][..], &(length as u64).to_be_bytes(), &[0; 4]].concat()).await;
    }

    async fn close_code(&mut self) -> u16 {
        let rest = self.rest().await;
        let is_close = |at: &usize| rest[*at] == 0x88 && rest[at + 1] as usize == rest.len() - at - 2;
        let at = (0..rest.len() - 3).rfind(is_close).expect("a close frame");
        u16::from_be_bytes([rest[at + 2], rest[at + 3]])
    }
}

async fn held(team: &Team) -> usize {
    let metrics = team.owner.get("/metrics").await.text();
    metrics.lines().find_map(|line| line.strip_prefix("prose_budget_bytes ")).unwrap().parse().unwrap()
}

/// An edit too long to go uncounted.
async fn save_long_edit(caller: &Caller, script: &str) {
    let mut editor = Editor::join(caller, script).await;
    editor.write("values", "b1|1", "x".repeat(60_000));
    editor.write("values", "s1|note", "y".repeat(60_000));
    let update = yrs::ReadTxn::encode_diff_v1(&yrs::Transact::transact(&editor.doc), &Default::default());
    editor.send_update(&update).await;
    editor.saved().await;
}

#[tokio::test(flavor = "multi_thread")]
async fn unfinished_messages_come_out_of_their_senders_share() {
    let (team, script, other) = small_server().await;
    let path = format!("/sync/{script}");
    let mut whole = Wire::websocket(&team.owner, &path).await;
    whole.begin_frame(WHOLE, 4 * MIB).await;
    let mut fragmented = Wire::websocket(&team.owner, &path).await;
    for first_byte in [FIRST_FRAGMENT, 0, 0] {
        fragmented.begin_frame(first_byte, MIB).await;
        fragmented.send(vec![0; MIB]).await;
    }
    eventually("both are counted", async || held(&team).await >= 8 * MIB).await;

    let mut one_more = Wire::websocket(&team.owner, &path).await;
    one_more.begin_frame(WHOLE, 4 * MIB).await;
    let mut in_parts = Socket::open(&team.owner, &format!("{path}?parts=true")).await.unwrap();
    for _ in 0..128 {
        in_parts.send([&[PART][..], &(4 * MIB as u32).to_be_bytes(), &[0; 8192]].concat()).await;
    }
    assert_eq!((in_parts.close_code().await, one_more.close_code().await), (4503, 4503));
    save_long_edit(&other, &script).await;
    let mut editor = Editor::join(&team.owner, &team.put_script("b", saying("hi")).await).await;
    editor.set("values", "b1|1", "small edits go on").await;
    editor.saved().await;

    drop((whole, fragmented, in_parts));
    eventually("the room is free again", async || held(&team).await < MIB).await;
    save_long_edit(&team.owner, &script).await;
}

#[tokio::test(flavor = "multi_thread")]
async fn parts_inflate_only_into_their_senders_share() {
    let (team, script, _) = small_server().await;
    let mut in_the_way = Wire::websocket(&team.owner, &format!("/sync/{script}")).await;
    in_the_way.begin_frame(WHOLE, 6 * MIB).await;
    eventually("it is counted", async || held(&team).await >= 6 * MIB).await;
    let mut bomb = Vec::new();
    DeflateEncoder::new(&vec![9; 4 * MIB][..], Compression::fast()).read_to_end(&mut bomb).unwrap();
    let mut socket = Socket::open(&team.owner, &format!("/sync/{script}?parts=true")).await.unwrap();
    socket.send([&[PART][..], &(bomb.len() as u32).to_be_bytes(), &bomb].concat()).await;
    assert_eq!(socket.close_code().await, 4503);
}

#[tokio::test(flavor = "multi_thread")]
async fn what_a_persons_sockets_leave_unread_is_bounded_in_sum() {
    let (team, script, other) = small_server().await;
    save_long_edit(&other, &script).await;
    // Each is sent 6 MB, which one socket may leave unread, and two together may not.
    let (request, mut deaf) = (framed(&[0, 0], &[0]), Vec::new());
    for _ in 0..2 {
        let mut wire = Wire::websocket(&team.owner, &format!("/sync/{script}")).await;
        for _ in 0..50 {
            wire.begin_frame(WHOLE, request.len()).await;
            wire.send(&request).await;
        }
        // More pongs than the kernel holds, so the requests have been answered once these are sent.
        wire.send([&[0x8a, 0x80 | 125][..], &[0; 4 + 125]].concat().repeat(100_000)).await;
        deaf.push(wire);
    }
    assert_eq!(deaf[1].close_code().await, 4503);
    assert!(held(&team).await < 10 * MIB);
    save_long_edit(&other, &script).await;
}

#[tokio::test(flavor = "multi_thread")]
async fn a_refused_socket_takes_nothing_in() {
    let (team, script, _) = small_server().await;
    let mut wire = Wire::websocket(&team.studio.anonymous(), &format!("/sync/{script}?as=nobody")).await;
    wire.begin_frame(WHOLE, 60 * MIB).await;
    assert!(tokio::io::AsyncWriteExt::write_all(&mut wire.0, &vec![0; 60 * MIB]).await.is_err());
}
