//! Where an object is, how it moves, and what it touches.

use super::geometry::{Point, Shape};

/// Steps in one tick. It bounds the work of checking a path.
const MAX_STRIDE: f64 = 20.0;

#[derive(Debug, Clone, Default)]
pub struct Body {
    /// Rises with each new body, so the list of bodies is sorted by it.
    pub serial: u32,
    pub shape: Shape,
    pub heading: f64,
    pub solid: bool,
    /// Whether its scripts ask what it touches. The others' contacts are never worked out.
    pub feels: bool,
    /// The movement that scripts have asked for in this tick.
    pub step: Point,
    /// In steps for each second.
    pub velocity: Point,
    /// How much downward speed it gains in a second. With any, walls and edges take away its speed towards them.
    pub gravity: f64,
    /// What gravity has pressed it against in the last tick.
    pub ground: Option<Ground>,
    /// The serials of the bodies that it touches, in order.
    pub touching: Vec<u32>,
    pub gone: bool,
    /// Along x and along y, the way in from the edge that it has reached and not left.
    pub(super) edges: [Option<Point>; 2],
    /// Its velocity before walls and edges took any away.
    pub(super) impact: Point,
    /// How far it tried to go in the last tick.
    pub(super) stride: Point,
    /// How far it went in the last tick.
    pub travelled: Point,
    /// The ways out from the walls and edges that it touches, and then from what it has just bumped. The first
    /// have the last word in a bounce.
    pub(super) normals: Vec<Point>,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Ground {
    Edge,
    /// By its serial.
    Wall(u32),
}

/// Whether a surface that pushes this way is a wall to slide down, rather than a floor or a ceiling.
fn is_steep(away: Point) -> bool {
    away.y.abs() <= 0.5
}

fn reflected<'a>(way: Point, normals: impl DoubleEndedIterator<Item = &'a Point>) -> Point {
    normals.rev().fold(way, |way, normal| way - *normal * (2.0 * way.dot(*normal).min(0.0)))
}

impl Body {
    pub fn new(serial: u32) -> Self {
        Self { serial, ..Self::default() }
    }

    pub fn ahead(&self) -> Point {
        Point::at_angle(self.heading)
    }

    pub fn falls(&self) -> bool {
        self.gravity != 0.0
    }

    /// One that is in flight keeps its speed, and flies the new way. One that falls only looks that way.
    pub fn head(&mut self, degrees: f64) {
        if self.falls() {
            self.heading = degrees.rem_euclid(360.0);
            return;
        }
        let speed = self.velocity.length();
        let is_backwards = self.velocity.dot(self.ahead()) < -speed / 2.0;
        self.launch(degrees, if is_backwards { -speed } else { speed });
    }

    /// Taking its gravity away ends a fall or a jump.
    pub fn set_gravity(&mut self, gravity: f64) {
        if self.falls() && gravity == 0.0 {
            self.velocity.y = 0.0;
        }
        self.gravity = gravity;
    }

    pub fn launch(&mut self, degrees: f64, speed: f64) {
        self.heading = degrees.rem_euclid(360.0);
        self.velocity = if speed == 0.0 { Point::default() } else { self.ahead() * speed };
    }

    pub fn place(&mut self, to: Point) {
        (self.shape.at, self.step) = (to, Point::default());
    }

    /// Turns it away from what it has hit. Bouncing twice off the same thing is the same as once.
    pub fn bounce(&mut self) {
        if self.falls() {
            self.velocity = reflected(self.impact, self.normals.iter());
            let ahead = reflected(self.ahead(), self.normals.iter().filter(|normal| is_steep(**normal)));
            self.heading = if ahead == self.ahead() { self.heading } else { ahead.angle() };
            return;
        }
        let launched = !self.velocity.is_zero();
        let before = if launched { self.velocity } else { self.ahead() };
        let after = reflected(before, self.normals.iter());
        if after != before {
            self.heading = after.angle();
            self.velocity = if launched { after } else { self.velocity };
        }
    }

    /// Takes this tick's movement. Walking and falling stop at the edge of the scene, and flight does not.
    pub(super) fn take_stride(&mut self, seconds: f64, scene: Point) -> Point {
        self.velocity.y -= self.gravity * seconds;
        (self.impact, self.ground) = (self.velocity, None);
        let (mut step, mut flight) = (std::mem::take(&mut self.step), self.velocity * seconds);
        if self.falls() {
            step += std::mem::take(&mut flight);
        }
        let (at, room) = (self.shape.at, scene - self.shape.half);
        let inside =
            |at: f64, step: f64, room: f64| step.max((-room - at).min(0.0)).min((room - at).max(0.0));
        let walk = Point::new(inside(at.x, step.x, room.x), inside(at.y, step.y, room.y));
        let stride = walk + flight;
        if stride.length() > MAX_STRIDE { stride.with_length(MAX_STRIDE) } else { stride }
    }

    /// Ends a fall, a jump or a slide against a surface that pushes it `away`.
    pub(super) fn stop_at(&mut self, surface: Ground, away: Point) {
        if is_steep(away) {
            self.velocity.x = if away.x * self.velocity.x < 0.0 { 0.0 } else { self.velocity.x };
        } else if away.y * self.velocity.y <= 0.0 {
            self.velocity.y = 0.0;
            self.ground = self.ground.or((away.y * self.gravity > 0.0).then_some(surface));
        }
    }

    /// Into how many parts a path must be cut for this body not to jump over anything.
    pub(super) fn parts_of(&self, path: Point) -> usize {
        (path.length() / self.shape.half.x.min(self.shape.half.y).max(0.05)) as usize + 1
    }
}
