//! What a game shows and plays besides its objects.

use prose_lang::layout::Scene;
use serde::Serialize;

use crate::defaults::{SCENE_HEIGHT, SCENE_WIDTH};
use crate::limits::{MAX_DISPLAYS, MAX_NEWS, MAX_WORDS_CHARS, SCENE_SIDES};

#[derive(Debug, Clone, Default, PartialEq, Serialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Screen {
    /// Empty in a project that has no scenes.
    pub scene: String,
    pub width: f64,
    pub height: f64,
    /// Empty for the usual colour.
    pub background: String,
    /// Labels and their values, such as the score.
    #[cfg_attr(feature = "openapi", schema(value_type = Vec<Vec<String>>))]
    pub displays: Vec<(String, String)>,
    pub banner: String,
    pub music: String,
    /// From 0 to 1.
    pub volume: f64,
    /// The keys that the scripts ask about, for touch controls.
    pub keys: Vec<&'static str>,
    #[cfg_attr(feature = "openapi", schema(required))]
    pub ending: Option<Ending>,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(tag = "result", rename_all = "lowercase")]
pub enum Ending {
    Win,
    Loss,
    /// It passed a limit.
    Stopped {
        why: String,
    },
}

/// What has happened since the last frame.
#[derive(Clone, Default)]
pub(crate) struct Events {
    /// An empty one stops those before it.
    pub sounds: Vec<String>,
    pub log: Vec<String>,
    pub gone: Vec<u32>,
}

impl Screen {
    /// Takes on a scene's size and background.
    pub(crate) fn follow(&mut self, scene: &Scene) {
        let side = |side: Option<f64>, usual: f64| side.unwrap_or(usual).clamp(SCENE_SIDES.0, SCENE_SIDES.1);
        (self.width, self.height) = (side(scene.width, SCENE_WIDTH), side(scene.height, SCENE_HEIGHT));
        self.background = clipped(scene.background.as_deref().unwrap_or("")).into();
    }

    pub(crate) fn display(&mut self, label: &str, value: &str) {
        let (label, value) = (clipped(label), clipped(value));
        match self.displays.iter().position(|(shown, _)| shown == label) {
            Some(at) if value.is_empty() => drop(self.displays.remove(at)),
            Some(at) => value.clone_into(&mut self.displays[at].1),
            None if value.is_empty() || self.displays.len() == MAX_DISPLAYS => {}
            None => self.displays.push((label.into(), value.into())),
        }
    }
}

impl Events {
    pub fn play(&mut self, sound: &str) {
        let sound = clipped(sound);
        if sound.is_empty() {
            self.sounds.clear();
        }
        if self.sounds.len() < MAX_NEWS && self.sounds.iter().all(|other| other != sound) {
            self.sounds.push(sound.into());
        }
    }

    pub fn note(&mut self, line: &str) {
        if self.log.len() < MAX_NEWS {
            self.log.push(clipped(line).into());
        }
    }
}

pub(crate) fn clipped(text: &str) -> &str {
    text.char_indices().nth(MAX_WORDS_CHARS).map_or(text, |(end, _)| &text[..end])
}
