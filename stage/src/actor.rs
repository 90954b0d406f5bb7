//! The side of an object that is not its body: what it was made from, and how it looks.

use std::sync::Arc;

use prose_lang::layout::SceneObject;
use serde::Serialize;

use crate::defaults;
use crate::limits::{MAX_DISTANCE, SIDES};
use crate::screen::clipped;
use crate::space::{Body, Point};

/// The looks that bump as boxes. All others are rounded.
const BOXES: [&str; 6] = ["box", "bricks", "crate", "door", "button", "words"];

#[derive(Clone)]
pub(crate) struct Actor {
    /// With its prefab's fields filled in. One that was spawned has no uid.
    pub origin: Arc<SceneObject>,
    pub looks: Appearance,
    pub scale: f64,
    /// The tick after which its speech ends.
    pub speaks_until: u64,
    /// Its scripts' share of a tick's work.
    pub weight: usize,
    pub restyled: bool,
    /// Where the last frame had it.
    pub shown_at: Option<[i32; 3]>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Appearance {
    pub look: String,
    /// Empty for the look's own colour.
    pub color: String,
    pub width: f64,
    pub height: f64,
    pub label: String,
    pub speech: String,
    pub hidden: bool,
    pub solid: bool,
}

pub(crate) fn within_reach(x: f64, y: f64) -> Point {
    Point::new(x.clamp(-MAX_DISTANCE, MAX_DISTANCE), y.clamp(-MAX_DISTANCE, MAX_DISTANCE))
}

impl Actor {
    /// Also sets up its body.
    pub fn new(origin: Arc<SceneObject>, body: &mut Body) -> Self {
        let looks = Appearance { look: defaults::LOOK.into(), ..Appearance::default() };
        let mut actor = Self {
            origin: Arc::default(),
            looks,
            scale: 1.0,
            speaks_until: 0,
            weight: 0,
            restyled: true,
            shown_at: None,
        };
        actor.follow(origin, body);
        actor
    }

    /// Takes on the fields in which `origin` differs from the one before, and keeps what scripts did to the others.
    pub fn follow(&mut self, origin: Arc<SceneObject>, body: &mut Body) {
        let (old, new) = (std::mem::replace(&mut self.origin, origin.clone()), &*origin);
        let text = |text: &Option<String>, default| clipped(text.as_deref().unwrap_or(default)).to_owned();
        if (old.x, old.y) != (new.x, new.y) {
            body.shape.at = within_reach(new.x.unwrap_or(0.0), new.y.unwrap_or(0.0));
        }
        if old.heading != new.heading {
            body.heading = new.heading.unwrap_or(0.0).rem_euclid(360.0);
        }
        let looks = &mut self.looks;
        let texts = [
            (&mut looks.look, &old.look, &new.look, defaults::LOOK),
            (&mut looks.color, &old.color, &new.color, ""),
            (&mut looks.label, &old.label, &new.label, ""),
        ];
        for (field, _, new, default) in texts.into_iter().filter(|(_, old, new, _)| old != new) {
            *field = text(new, default);
        }
        if old.hidden != new.hidden {
            looks.hidden = new.hidden == Some(true);
        }
        if old.solid != new.solid {
            looks.solid = new.solid == Some(true);
        }
        self.restyled = true;
        self.reshape(body);
    }

    /// Follows a change of its size, its look or whether it is solid.
    pub fn reshape(&mut self, body: &mut Body) {
        let side =
            |side: Option<f64>| (side.unwrap_or(defaults::OBJECT_SIDE) * self.scale).clamp(SIDES.0, SIDES.1);
        let looks = &mut self.looks;
        let size = (side(self.origin.width), side(self.origin.height));
        self.restyled |= size != (looks.width, looks.height);
        (looks.width, looks.height) = size;
        body.solid = looks.solid;
        let half = Point::new(looks.width, looks.height) * 0.5;
        let is_box = BOXES.contains(&looks.look.as_str()) || looks.solid && looks.look != "circle";
        (body.shape.half, body.shape.radius) = (half, if is_box { 0.0 } else { half.x.min(half.y) });
    }

    /// Scripts write the same words on every tick, and that must not fill every frame.
    pub fn write(&mut self, field: fn(&mut Appearance) -> &mut String, text: &str) {
        let (field, text) = (field(&mut self.looks), clipped(text));
        if field != text {
            text.clone_into(field);
            self.restyled = true;
        }
    }

    pub fn prefab(&self) -> &str {
        self.origin.prefab.as_deref().unwrap_or("")
    }
}
