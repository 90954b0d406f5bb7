//! Long messages as compressed parts.

use std::io::Read;

use flate2::Compression;
use flate2::bufread::{DeflateDecoder, DeflateEncoder};

use crate::support::socket::{Editor, Socket, framed};
use crate::support::{Team, saying};

const PART: u8 = 103;

fn deflate(message: &[u8]) -> Vec<u8> {
    let mut deflated = Vec::new();
    DeflateEncoder::new(message, Compression::fast()).read_to_end(&mut deflated).unwrap();
    deflated
}

fn part(total: usize, bytes: &[u8]) -> Vec<u8> {
    [&[PART], &(total as u32).to_be_bytes()[..], bytes].concat()
}

/// About 50 KB that compress to no less than a few parts.
fn long_text() -> String {
    (1..3200u64)
        .map(|number| format!("{:x}", number.wrapping_pow(7).wrapping_mul(0x9e37_79b9_7f4a_7c15)))
        .collect()
}

#[tokio::test(flavor = "multi_thread")]
async fn a_long_answer_comes_in_parts_only_to_those_who_ask() {
    let team = Team::start().await;
    let script = team.put_script("a", saying(&long_text())).await;
    let ask = async |query: &str| {
        let mut socket = Socket::open(&team.owner, &format!("/sync/{script}{query}")).await.unwrap();
        socket.next().await.unwrap();
        socket.send(framed(&[0, 0], &[0])).await;
        socket
    };
    let whole = ask("").await.next().await.unwrap();
    assert!(whole.starts_with(&[0, 1]));

    let mut socket = ask("?parts=true").await;
    let (mut deflated, mut parts) = (Vec::new(), 0);
    loop {
        let message = socket.next().await.unwrap();
        socket.send(vec![PART]).await;
        deflated.extend(&message[5..]);
        parts += 1;
        if message.starts_with(&part(deflated.len(), &[])) {
            break;
        }
    }
    let mut joined = Vec::new();
    DeflateDecoder::new(&deflated[..]).read_to_end(&mut joined).unwrap();
    assert!(parts > 1 && deflated.len() < whole.len());
    assert_eq!(joined, whole);
}

#[tokio::test(flavor = "multi_thread")]
async fn each_part_of_an_edit_is_acknowledged_and_the_whole_is_saved() {
    let team = Team::start().await;
    let script = team.put_script("a", saying("hi")).await;
    let mut editor = Editor::join(&team.owner, &format!("{script}?parts=true")).await;
    let deflated = deflate(&framed(&[0, 2], &editor.write("values", "b1|1", long_text())));
    for bytes in deflated.chunks(5000) {
        editor.socket.send(part(deflated.len(), bytes)).await;
        assert_eq!(editor.socket.next().await.unwrap(), [PART]);
    }
    editor.saved().await;
    assert_eq!(team.tree("a").await, saying(&long_text()));
}

#[tokio::test(flavor = "multi_thread")]
async fn parts_that_are_garbled_or_too_big_are_refused() {
    let team = Team::start().await;
    let script = team.put_script("a", saying("hi")).await;
    let limit = 64 * 1024 * 1024;
    let (query, too_big) = (deflate(&[3]), deflate(&vec![0; limit + 1]));
    for (options, message, code) in [
        ("", part(query.len(), &query), 4400),
        ("?parts=true", vec![PART, 0], 4400),
        ("?parts=true", part(1, &query), 4400),
        ("?parts=true", part(3, &[0xff; 3]), 4400),
        ("?parts=true", part(limit + 1, &query), 4413),
        ("?parts=true", part(too_big.len(), &too_big), 4413),
    ] {
        let mut socket = Socket::open(&team.owner, &format!("/sync/{script}{options}")).await.unwrap();
        socket.send(message).await;
        assert_eq!(socket.close_code().await, code);
    }
}
