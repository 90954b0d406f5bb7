//! A plain edit is logged and passed on before yrs has seen it, so the check alone must keep out all that yrs would
//! refuse. These updates are made up field by field, as no library would make them.

use rand::rngs::StdRng;
use rand::{RngExt, SeedableRng};
use yrs::block::{BLOCK_SKIP_REF_NUMBER, HAS_ORIGIN, HAS_PARENT_SUB};
use yrs::encoding::write::Write;
use yrs::updates::decoder::Decode;
use yrs::{ClientID, StateVector};

use super::document::{Applied, Document};
use super::maps::Maps;
use super::protocol::{self, Incoming};
use super::validated::ValidatedUpdate;

const CLIENTS: u64 = 4;

fn made_up(random: &mut StdRng, known: &StateVector) -> Vec<u8> {
    let clock = |client| known.get(&ClientID::new(client));
    let mut update = Vec::new();
    let writers = random.random_range(0..3u8);
    update.write_var(writers);
    for _ in 0..writers {
        let (client, writes) = (random.random_range(0..CLIENTS), random.random_range(1..4u8));
        update.write_var(writes);
        update.write_var(client);
        update.write_var(
            clock(client).saturating_sub(random.random_range(0..9) / 6 * random.random_range(1..4)),
        );
        for _ in 0..writes {
            let (is_deleted, length) = (random.random_bool(0.3), 1 + random.random_range(0..9u8) / 4);
            let content = if is_deleted { 1 } else { 8 };
            match random.random_range(0..20) {
                0 => {
                    update.extend([BLOCK_SKIP_REF_NUMBER, length]);
                    continue;
                }
                1..8 => {
                    update.extend([content | HAS_PARENT_SUB, 1]);
                    let (map, key) =
                        [("values", "a|1"), ("values", "a|2"), ("kinds", "a")][random.random_range(0..3)];
                    update.write_string(map);
                    update.write_string(key);
                }
                _ => {
                    update.push(content | HAS_ORIGIN | [0, HAS_PARENT_SUB][random.random_range(0..2)]);
                    let other = random.random_range(0..CLIENTS);
                    update.write_var(other);
                    update.write_var(clock(other).saturating_sub(random.random_range(0..6)));
                }
            }
            update.push(length);
            (0..length)
                .filter(|_| !is_deleted)
                .for_each(|_| update.extend([119, 1, random.random_range(b'a'..=b'z')]));
        }
    }
    let deleters = random.random_range(0..2u8);
    update.write_var(deleters);
    for _ in 0..deleters {
        let client = random.random_range(0..CLIENTS);
        update.extend([client as u8, 1]);
        update.write_var(random.random_range(0..=clock(client)));
        update.push(random.random_range(1..4));
    }
    update
}

#[test]
fn whatever_passes_the_check_means_the_same_however_often_it_is_packed() {
    let seeds = if std::env::var_os("PROSE_LONG").is_some() { 100_000 } else { 300 };
    let mut passed = 0;
    for seed in 0..seeds {
        let random = &mut StdRng::seed_from_u64(seed);
        let (mut document, follower) = (Document::load(&[]).unwrap(), Maps::new(ClientID::random()));
        for _ in 0..60 {
            let mut message = protocol::update(&made_up(random, &follower.clocks())).to_vec();
            if random.random_bool(0.2) {
                let at = random.random_range(0..message.len());
                message[at] ^= 1 << random.random_range(0..8);
            }
            let Ok(Incoming::Update(update)) = Incoming::parse(&message) else { continue };
            let Ok(validated) = ValidatedUpdate::read(update, usize::MAX) else { continue };
            if let Applied::Changed(change) = document.apply(update, &validated).unwrap() {
                follower.append([&*change]).unwrap();
                passed += 1;
            }
            assert_eq!(
                StateVector::decode_v1(&document.state_vector()).unwrap(),
                follower.clocks(),
                "seed {seed}"
            );
            if random.random_bool(0.2) {
                assert_eq!(document.flat(), follower.flat(), "seed {seed}");
            }
        }
        assert_eq!(Document::load(&[&document.encode()]).unwrap().flat(), follower.flat(), "seed {seed}");
    }
    assert!(passed > seeds * 10);
}

#[test]
fn a_half_known_run_stays_in_the_map_of_its_known_half() {
    let run = |map: &str, key: &str, texts: &[&str]| {
        let mut update = vec![1, 1, 1, 0, 8 | HAS_PARENT_SUB, 1];
        update.write_string(map);
        update.write_string(key);
        update.write_var(texts.len());
        for text in texts {
            update.push(119);
            update.write_string(text);
        }
        update.push(0);
        update
    };
    let (honest, forged) = (run("values", "a|1", &["old"]), run("kinds", "a", &["old", "new"]));
    let [merged, loaded] = [(); 2].map(|()| Maps::new(ClientID::random()));
    merged.append([&honest[..]]).unwrap();
    merged.merge(&forged, &merged.clocks()).unwrap();
    loaded.load(&[&honest, &forged], &mut StateVector::default()).unwrap();
    for flat in [merged.flat(), loaded.flat()] {
        assert_eq!((flat.kinds.len(), &flat.values["a|1"]), (0, &"new".into()));
    }
}
