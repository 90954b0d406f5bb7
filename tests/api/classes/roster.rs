use reqwest::Method;
use serde_json::{Value, json};

use crate::support::Reply;
use crate::support::school::{School, create_class};

async fn import(school: &School, options: &str, file: impl Into<Vec<u8>>) -> Reply {
    school.teacher.send(Method::POST, &school.at(&format!("/roster{options}")), file).await
}

fn column(cards: &Reply, field: &str) -> Value {
    cards.json()["cards"].as_array().unwrap().iter().map(|card| card[field].clone()).collect()
}

#[tokio::test(flavor = "multi_thread")]
async fn a_list_reads_the_same_however_it_was_saved() {
    let school = School::start().await;
    let utf16 =
        "\u{feff}Name\tYear\r\nZoë One\t7\r\nPlayer Two\t7\r\n".encode_utf16().flat_map(u16::to_le_bytes);
    let files: [(&str, Vec<u8>); _] = [
        ("", "Zoë One\nPlayer Two".into()),
        ("", "Zoë One;;\n;;\nPlayer Two;;".into()),
        ("", "\u{feff}name\r\nZoë  One \r\n\r\nPlayer Two\r\n".into()),
        ("", "Name\rZoë\u{a0}One\rPlayer Two\r".into()),
        ("", "sep=;\nName;Vorname;Klasse\nOne;Zoë;7a, 7b\nTwo;Player;7a".into()),
        ("", "Students,,\nYear 7,,\n,,\nID,Last Name,FIRST_NAME\n1,One,Zoë\n2,Two,Player\n,,\n".into()),
        ("", "\"Given name\", \"Family name\"\n\"Zoë\", \"One\"\nGiven name,Family name\nPlayer,Two".into()),
        ("", "role,givenName,familyName\nteacher,The,Teacher\nstudent,Zoë,One\nstudent,Player,Two".into()),
        ("", "sep=,\n# Exported today\nZoe\u{308} One\nPlayer Two\nTotal: 2".into()),
        ("", "Class 7B, room 12\nTeacher: The Teacher\nZoë One\nPlayer Two".into()),
        ("", "Computing\n\nZoë One\nPlayer Two".into()),
        ("", "7B;;\n1. Zoë One;;\n2) Player Two;;".into()),
        ("", utf16.collect()),
        ("&encoding=windows-1252", b"Name\nZo\xeb One\nPlayer Two".into()),
    ];
    for (option, file) in files {
        let shown = String::from_utf8_lossy(&file).into_owned();
        let cards = import(&school, &format!("?preview=true{option}"), file).await.expect(200);
        assert_eq!(column(&cards, "name"), json!(["Zoë One", "Player Two"]), "{shown}");
        assert_eq!(column(&cards, "username"), json!(["zoe.o", "player.t"]), "{shown}");
    }
    for (file, names, left_out) in [
        ("Name\nOne, Zoë\nTwo, Player", json!(["One, Zoë", "Two, Player"]), json!([])),
        ("Player 1\nPlayer 2", json!(["Player 1", "Player 2"]), json!([])),
        ("Year 7\nPlayer 1\nPlayer 2", json!(["Player 1", "Player 2"]), json!(["Year 7"])),
        ("Name,Role\nPlayer,student\nThe Teacher,teacher", json!(["Player"]), json!(["The Teacher"])),
        ("Player One\nStudents\nPlayer Two", json!(["Player Two"]), json!(["Player One"])),
        ("Total Jones\n# Player One\nTotal: 2", json!(["Total Jones"]), json!(["# Player One", "Total: 2"])),
    ] {
        let roster = import(&school, "?preview=true", file).await.expect(200);
        assert_eq!((column(&roster, "name"), roster.json()["left_out"].take()), (names, left_out));
    }
    assert_eq!(school.teacher.get(&school.at("/students")).await.json(), json!([]));
}

#[tokio::test(flavor = "multi_thread")]
async fn a_faulty_list_names_its_line_and_adds_nobody() {
    let school = School::start().await;
    let files: [(&[u8], &str); _] = [
        (b"", "no students"),
        (b"Name,Username\r\n", "no students"),
        (b"One,Player\nTwo,Player", "Line 1 has several columns"),
        (b"Name,Year\r\nPlayer,7\r\n\r\n,7\r\n", "Line 4: This row has no name"),
        (b"Name,Username\nOne,player1\nTwo,PLAYER1", "Line 3: The username “PLAYER1” is on an earlier line"),
        (b"Name,Username\nOne,player1\nTwo,owner", "Line 3: The username “owner” is taken"),
        (b"Name,Username\nOne,player 1", "Line 2: A username is"),
        (b"Name,Password\nOne,short", "Line 2: A password needs"),
        (b"Name\n\"Player One\nPlayer Two\n", "Line 2: A name cannot hold line breaks"),
        (b"Name\nZo\xeb", "not UTF-8"),
    ];
    for (file, cause) in files {
        let detail = import(&school, "", file).await.expect(422).text_at("/detail");
        assert!(detail.contains(cause), "{detail}");
    }
    import(&school, "?dry_run=true", "Player").await.expect(400);
    import(&school, "", "Player\n".repeat(1001)).await.expect(413);
    assert_eq!(school.teacher.get(&school.at("/students")).await.json(), json!([]));
}

#[tokio::test(flavor = "multi_thread")]
async fn the_cards_log_in_and_a_list_can_be_sent_again() {
    let school = School::start().await;
    let cards = import(&school, "", "Player One\nPlayer One").await.expect(200);
    assert_eq!(column(&cards, "username"), json!(["player.o", "player.o2"]));
    school.team.studio.anonymous().post("/session", cards.json()["cards"][1].take()).await.expect(200);

    let again = import(&school, "", "Player Other\nplayer one\nPlayer One").await.expect(200);
    assert_eq!(column(&again, "username"), json!(["player.o3", "player.o", "player.o2"]));
    assert_eq!(again.json()["cards"][1]["password"], json!(null));
    assert_eq!(school.teacher.get("/classes").await.json()[0]["students"], 3);

    school.teacher.delete(&school.at("/students/player.o3")).await.expect(204);
    let again = import(&school, "", "Player Other\nPlayer One").await.expect(200).json();
    assert_eq!(again["left_out"], json!(["Player Other (removed from this class)"]));
    assert_eq!(school.teacher.get("/classes").await.json()[0]["students"], 2);

    for (teacher, status) in [(&school.teacher, 200), (&school.team.teacher("colleague").await, 422)] {
        let path = create_class(teacher).await.0 + "/roster";
        teacher.send(Method::POST, &path, "Username\nplayer.o").await.expect(status);
    }
}
