//! What a screen needs to draw a game: everything once, and from then on only what changes.

use serde::Serialize;

use crate::actor::Actor;
use crate::space::{Body, tidy};
use crate::{Appearance, Game, Screen};

#[derive(Debug, Default, PartialEq, Serialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Frame {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub screen: Option<Screen>,
    /// New objects, and those whose looks have changed. Lower ids are drawn first.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub looks: Vec<Dressed>,
    /// Four numbers for each object that has moved: its id, x and y in hundredths of a step, and its heading.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub moves: Vec<i64>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub gone: Vec<u32>,
    /// An empty one stops those that are playing.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub sounds: Vec<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub log: Vec<String>,
}

#[derive(Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Dressed {
    pub id: u32,
    #[serde(flatten)]
    pub looks: Appearance,
}

fn pose(body: &Body) -> [i32; 3] {
    [tidy(body.shape.at.x) * 100.0, tidy(body.shape.at.y) * 100.0, body.heading]
        .map(|number| number.round() as i32)
}

impl Frame {
    pub(crate) fn whole(screen: Screen, actors: &[Actor], bodies: &[Body]) -> Self {
        let mut frame = Self { screen: Some(screen), ..Self::default() };
        for (actor, body) in actors.iter().zip(bodies) {
            frame.looks.push(Dressed { id: body.serial, looks: actor.looks.clone() });
            frame.place(body, pose(body));
        }
        frame
    }

    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    fn place(&mut self, body: &Body, pose: [i32; 3]) {
        self.moves.push(body.serial.into());
        self.moves.extend(pose.map(i64::from));
    }
}

impl Game {
    /// What has changed since the last call.
    pub fn frame(&mut self) -> Frame {
        self.stage.sweep();
        let events = std::mem::take(&mut self.stage.events);
        let mut frame =
            Frame { gone: events.gone, sounds: events.sounds, log: events.log, ..Frame::default() };
        if self.shown != self.stage.screen {
            self.shown = self.stage.screen.clone();
            frame.screen = Some(self.shown.clone());
        }
        for (actor, body) in self.stage.actors.iter_mut().zip(&self.stage.space.bodies) {
            if std::mem::take(&mut actor.restyled) {
                frame.looks.push(Dressed { id: body.serial, looks: actor.looks.clone() });
            }
            let pose = pose(body);
            if actor.shown_at.replace(pose) != Some(pose) {
                frame.place(body, pose);
            }
        }
        frame
    }

    /// Everything, for a screen that joins. Taken straight after a `frame`, the next frame carries on from it.
    pub fn picture(&self) -> Frame {
        Frame::whole(self.stage.screen.clone(), &self.stage.actors, &self.stage.space.bodies)
    }
}
