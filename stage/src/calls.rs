//! What the stage does for each call that the standard blocks make.

#![expect(clippy::unit_arg, reason = "`done(action)` keeps each call of the table on one line")]

use prose_runtime::{Call, Value};

use crate::actor::within_reach;
use crate::controls::{POINTER, button};
use crate::limits::MAX_DISTANCE;
use crate::screen::clipped;
use crate::space::{Point, tidy};
use crate::stage::{Pose, Stage};
use crate::{Ending, TICK_SECONDS, TICKS_PER_SECOND};

/// How long `say` lasts.
const SPEECH_SECONDS: f64 = 3.0;

pub(crate) type Answer = Result<Value<'static>, String>;

pub(crate) enum Action {
    OnStage(fn(&mut Stage, &mut Call) -> Answer),
    /// Its first argument is an object. For one that is not there it does nothing, and gives 0.
    OnObject(fn(&mut Stage, usize, &mut Call) -> Answer),
    /// It reads where its first argument is, or was when it was removed. For no object it gives 0.
    ReadsPose(fn(Pose) -> f64),
}

use Action::{OnObject, OnStage, ReadsPose};

pub(crate) const CALLS: &[(&str, Action)] = &[
    ("key_held", OnStage(|stage, call| Ok(stage.controls.is_held(button(&call.text(0)?)).into()))),
    ("pointer_held", OnStage(|stage, _| Ok(stage.controls.is_held(POINTER).into()))),
    ("pointer_x", OnStage(|stage, _| Ok(stage.controls.pointer.x.into()))),
    ("pointer_y", OnStage(|stage, _| Ok(stage.controls.pointer.y.into()))),
    (
        "touching",
        OnStage(|stage, call| stage.sense(call, |stage, at, call| Ok(stage.touching(at, &call.text(0)?)))),
    ),
    ("sees", OnStage(Stage::sees)),
    ("nearest", OnObject(Stage::nearest_of)),
    ("distance", OnStage(Stage::distance)),
    ("x_of", ReadsPose(|pose| pose.at.x)),
    ("y_of", ReadsPose(|pose| pose.at.y)),
    ("heading", ReadsPose(|pose| pose.heading)),
    ("move", OnObject(|stage, at, call| stage.walk(at, direction(&call.text(1)?)?, speed(call, 2)?))),
    (
        "move_forward",
        OnObject(|stage, at, call| stage.walk(at, stage.space.bodies[at].ahead(), speed(call, 1)?)),
    ),
    ("move_toward", OnObject(Stage::move_toward)),
    ("move_away", OnObject(Stage::move_away)),
    ("turn", OnObject(Stage::turn)),
    ("set_heading", OnObject(|stage, at, call| done(stage.space.bodies[at].head(call.number(1)?)))),
    ("face", OnObject(|stage, at, call| stage.way(at, call).and_then(|way| stage.face(at, way)))),
    (
        "face_point",
        OnObject(|stage, at, call| stage.face(at, Some(point(call)? - stage.space.bodies[at].shape.at))),
    ),
    (
        "launch",
        OnObject(|stage, at, call| done(stage.space.bodies[at].launch(call.number(1)?, speed(call, 2)?))),
    ),
    ("stop", OnObject(|stage, at, _| done(stage.space.bodies[at].velocity = Point::default()))),
    ("bounce", OnObject(|stage, at, _| done(stage.space.bodies[at].bounce()))),
    ("set_gravity", OnObject(|stage, at, call| done(stage.space.bodies[at].set_gravity(speed(call, 1)?)))),
    ("jump", OnObject(|stage, at, call| done(stage.space.bodies[at].velocity.y = speed(call, 1)?))),
    ("on_ground", OnObject(|stage, at, _| Ok(stage.space.bodies[at].ground.is_some().into()))),
    ("speed_x", ReadsPose(|pose| pose.travelled.x / TICK_SECONDS)),
    ("speed_y", ReadsPose(|pose| pose.travelled.y / TICK_SECONDS)),
    ("wall_at", OnStage(Stage::wall_at)),
    ("place", OnObject(|stage, at, call| done(stage.space.change(at).place(point(call)?)))),
    ("go_to", OnObject(Stage::go_to)),
    ("show", OnObject(|stage, at, _| stage.hide(at, false))),
    ("hide", OnObject(|stage, at, _| stage.hide(at, true))),
    (
        "set_color",
        OnObject(|stage, at, call| done(stage.actors[at].write(|it| &mut it.color, &call.text(1)?))),
    ),
    (
        "set_label",
        OnObject(|stage, at, call| done(stage.actors[at].write(|it| &mut it.label, &call.text(1)?))),
    ),
    ("set_look", OnObject(Stage::set_look)),
    ("set_size", OnObject(Stage::set_size)),
    ("set_solid", OnObject(Stage::set_solid)),
    ("say", OnObject(|stage, at, call| stage.say(at, &call.text(1)?, SPEECH_SECONDS))),
    ("say_for", OnObject(|stage, at, call| stage.say(at, &call.text(1)?, call.number(2)?))),
    ("go_to_scene", OnStage(Stage::go_to_scene)),
    ("restart_scene", OnStage(|stage, _| done(stage.next_scene = Some(stage.screen.scene.clone())))),
    ("end_game", OnStage(Stage::end_game)),
    ("show_value", OnStage(|stage, call| done(stage.screen.display(&call.text(0)?, &call.text(1)?)))),
    (
        "show_banner",
        OnStage(|stage, call| done(clipped(&call.text(0)?).clone_into(&mut stage.screen.banner))),
    ),
    ("log", OnStage(|stage, call| done(stage.events.note(&call.text(0)?)))),
    ("play_sound", OnStage(|stage, call| done(stage.events.play(&call.text(0)?)))),
    ("stop_sounds", OnStage(|stage, _| done(stage.events.play("")))),
    ("play_music", OnStage(|stage, call| done(clipped(&call.text(0)?).clone_into(&mut stage.screen.music)))),
    ("stop_music", OnStage(|stage, _| done(stage.screen.music.clear()))),
    (
        "set_volume",
        OnStage(|stage, call| done(stage.screen.volume = (call.number(0)? / 100.0).clamp(0.0, 1.0))),
    ),
];

fn done((): ()) -> Answer {
    Ok(Value::ZERO)
}

fn speed(call: &Call, index: usize) -> Result<f64, String> {
    Ok(call.number(index)?.clamp(-MAX_DISTANCE, MAX_DISTANCE))
}

fn point(call: &Call) -> Result<Point, String> {
    Ok(within_reach(call.number(1)?, call.number(2)?))
}

fn direction(name: &str) -> Result<Point, String> {
    let angle = ["right", "up", "left", "down"].iter().position(|known| *known == name);
    let refusal = || format!("“{}” is not a direction. Use left, right, up or down.", clipped(name));
    Ok(Point::at_angle(angle.ok_or_else(refusal)? as f64 * 90.0))
}

impl Stage {
    pub fn argument(&self, call: &Call, index: usize) -> Result<Option<usize>, String> {
        Ok(call.object(index)?.and_then(|id| self.find(id)))
    }

    pub fn pose_of(&mut self, call: &Call, index: usize) -> Result<Option<Pose>, String> {
        Ok(call.readable_object(index)?.and_then(|id| self.pose(id)))
    }

    /// From an object to the one that is the second argument.
    fn way(&mut self, at: usize, call: &Call) -> Result<Option<Point>, String> {
        Ok(self.pose_of(call, 1)?.map(|other| other.at - self.space.bodies[at].shape.at))
    }

    fn distance(&mut self, call: &mut Call) -> Answer {
        let Some(from) = self.pose_of(call, 0)? else { return Ok(Value::ZERO) };
        Ok(tidy(self.pose_of(call, 1)?.map_or(MAX_DISTANCE, |to| (to.at - from.at).length())).into())
    }

    /// Whether the running object finds another, which then becomes `it`.
    fn sense(
        &mut self,
        call: &mut Call,
        find: fn(&mut Self, usize, &Call) -> Result<Option<usize>, String>,
    ) -> Answer {
        let Some(at) = call.caller().and_then(|id| self.find(id)) else { return Ok(false.into()) };
        Ok(find(self, at, call)?.map(|other| call.bind_it(self.id(other))).is_some().into())
    }

    fn sees(&mut self, call: &mut Call) -> Answer {
        self.sense(call, |stage, at, call| Ok(stage.nearest(at, &call.text(0)?, Some(call.number(1)?))))
    }

    fn nearest_of(&mut self, at: usize, call: &mut Call) -> Answer {
        Ok(self.nearest(at, &call.text(1)?, None).map(|other| self.id(other)).into())
    }

    fn wall_at(&mut self, call: &mut Call) -> Answer {
        let me = call.caller().and_then(|id| self.find(id));
        Ok(self.space.has_wall_at(within_reach(call.number(0)?, call.number(1)?), me).into())
    }

    fn walk(&mut self, at: usize, way: Point, speed: f64) -> Answer {
        done(self.space.bodies[at].step += way.with_length(speed * TICK_SECONDS))
    }

    /// It stops on arriving, and does not shake about the spot.
    fn move_toward(&mut self, at: usize, call: &mut Call) -> Answer {
        let way = self.way(at, call)?.unwrap_or_default();
        self.walk(at, way, speed(call, 2)?.min(way.length() / TICK_SECONDS))
    }

    fn move_away(&mut self, at: usize, call: &mut Call) -> Answer {
        let ahead = self.space.bodies[at].ahead();
        let away = self.way(at, call)?.map(|way| if way.is_zero() { ahead } else { way * -1.0 });
        self.walk(at, away.unwrap_or_default(), speed(call, 2)?)
    }

    fn turn(&mut self, at: usize, call: &mut Call) -> Answer {
        let degrees = -direction(&call.text(1)?)?.x * call.number(2)? * TICK_SECONDS;
        let body = &mut self.space.bodies[at];
        done(body.head(body.heading + degrees))
    }

    fn face(&mut self, at: usize, way: Option<Point>) -> Answer {
        done(
            way.filter(|way| !way.is_zero())
                .into_iter()
                .for_each(|way| self.space.bodies[at].head(way.angle())),
        )
    }

    fn go_to(&mut self, at: usize, call: &mut Call) -> Answer {
        let place = self.pose_of(call, 1)?.map_or(self.space.bodies[at].shape.at, |other| other.at);
        done(self.space.change(at).place(place))
    }

    fn hide(&mut self, at: usize, hidden: bool) -> Answer {
        let actor = &mut self.actors[at];
        done(actor.restyled |= std::mem::replace(&mut actor.looks.hidden, hidden) != hidden)
    }

    fn set_look(&mut self, at: usize, call: &mut Call) -> Answer {
        self.actors[at].write(|looks| &mut looks.look, &call.text(1)?);
        done(self.actors[at].reshape(self.space.change(at)))
    }

    fn set_size(&mut self, at: usize, call: &mut Call) -> Answer {
        self.actors[at].scale = call.number(1)? / 100.0;
        done(self.actors[at].reshape(self.space.change(at)))
    }

    fn set_solid(&mut self, at: usize, call: &mut Call) -> Answer {
        let (actor, solid) = (&mut self.actors[at], call.value(1)?.is_true());
        actor.restyled |= std::mem::replace(&mut actor.looks.solid, solid) != solid;
        done(actor.reshape(self.space.change(at)))
    }

    fn say(&mut self, at: usize, text: &str, seconds: f64) -> Answer {
        let ticks = (seconds * f64::from(TICKS_PER_SECOND)).round() as u64;
        self.actors[at].speaks_until = self.tick.saturating_add(ticks);
        done(self.actors[at].write(|looks| &mut looks.speech, text))
    }

    fn go_to_scene(&mut self, call: &mut Call) -> Answer {
        let id = call.text(0)?;
        let scene = self.plan.data.scenes.iter().find(|scene| scene.id == id);
        let scene = scene.ok_or_else(|| format!("There is no scene “{}”.", clipped(&id)))?;
        done(self.next_scene = Some(scene.id.clone()))
    }

    fn end_game(&mut self, call: &mut Call) -> Answer {
        let ending = match &*call.text(0)? {
            "win" => Ending::Win,
            "loss" => Ending::Loss,
            _ => return Err("A game ends with a win or a loss.".into()),
        };
        done(self.screen.ending = self.screen.ending.take().or(Some(ending)))
    }
}
