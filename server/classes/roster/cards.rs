//! Usernames and passwords that a child can read from a card and type.

use rand::seq::IndexedRandom;
use serde::Serialize;
use unicode_normalization::UnicodeNormalization;
use utoipa::ToSchema;

const WORDS: &str = "acorn apple arrow badge bake bark barn bean bell bike bird blue boat book boot brave \
    bread brick brush cake camp card chalk chess city clay clock cloud coat coin comet corn crab crown cube daisy \
    desk dream drum duck eagle earth farm fern field fish flag flute fork fox frog frost game gate gift glass \
    globe gold grape grass green harp hat hill honey horse house jam jump kite lake lamp leaf lemon lion map \
    maple milk mint moon moss nest night oak ocean olive otter owl paint panda paper park pearl piano pine pizza \
    plum pond quiz rain river road robot rock rope rose sail salt sand seal seed shell ship sky snow sock song \
    spoon star stone sun swan tent tiger train tree wave wind zebra";

#[derive(Serialize, ToSchema)]
pub struct LoginCard {
    pub name: String,
    pub username: String,
    /// Shown only this once. `null` for someone who had an account, and keeps their password.
    #[schema(required)]
    pub password: Option<String>,
}

pub fn random_password() -> String {
    let words: Vec<&str> = WORDS.split(' ').collect();
    let chosen: Vec<&str> = words.sample(&mut rand::rng(), 3).copied().collect();
    format!("{}-{}", chosen.join("-"), rand::random_range(10..100))
}

/// "Ada Lovelace" and "Lovelace, Ada" give `ada.l`, `ada.l2`, `ada.l3` and so on. Latin letters lose their accents.
pub fn usernames_for(name: &str) -> impl Iterator<Item = String> + use<> {
    let plain = |letter: char| letter.nfd().next().filter(char::is_ascii).unwrap_or(letter);
    let name = name.chars().map(plain).collect::<String>().to_lowercase();
    let in_order = name.rsplit(',').flat_map(str::split_whitespace);
    let words =
        in_order.map(|word| word.chars().filter(|letter| letter.is_alphanumeric()).take(20).collect());
    let mut words = words.filter(|word: &String| !word.is_empty());
    let first = words.next().unwrap_or_else(|| "student".to_owned());
    let stem = match words.next_back().and_then(|last| last.chars().next()) {
        Some(initial) => format!("{first}.{initial}"),
        None => first,
    };
    std::iter::once(stem.clone()).chain((2..).map(move |number| format!("{stem}{number}")))
}
