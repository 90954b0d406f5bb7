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
    /// The serials of the bodies that it touches, in order.
    pub touching: Vec<u32>,
    pub gone: bool,
    /// Along x and along y, the way in from the edge that it has reached and not left.
    pub(super) edges: [Option<Point>; 2],
    /// How far it went in the last tick.
    pub(super) travelled: Point,
    /// The ways out from the walls and edges that it touches, and then from what it has just bumped. The first
    /// have the last word in a bounce.
    pub(super) normals: Vec<Point>,
}

impl Body {
    pub fn new(serial: u32) -> Self {
        Self { serial, ..Self::default() }
    }

    pub fn ahead(&self) -> Point {
        Point::at_angle(self.heading)
    }

    /// One that is in flight keeps its speed, and flies the new way.
    pub fn head(&mut self, degrees: f64) {
        let speed = if self.velocity.is_zero() { 0.0 } else { self.velocity.dot(self.ahead()) };
        self.launch(degrees, speed);
    }

    pub fn launch(&mut self, degrees: f64, speed: f64) {
        self.heading = degrees.rem_euclid(360.0);
        self.velocity = if speed == 0.0 { Point::default() } else { self.ahead() * speed };
    }

    pub fn jump(&mut self, to: Point) {
        (self.shape.at, self.step) = (to, Point::default());
    }

    /// Turns it away from what it has hit. Bouncing twice off the same thing is the same as once.
    pub fn bounce(&mut self) {
        let launched = !self.velocity.is_zero();
        let before = if launched { self.velocity } else { self.ahead() };
        let reflect = |way: Point, normal: &Point| way - *normal * (2.0 * way.dot(*normal).min(0.0));
        let after = self.normals.iter().rev().fold(before, reflect);
        if after != before {
            self.heading = after.angle();
            self.velocity = if launched { after } else { self.velocity };
        }
    }

    /// Takes this tick's movement. Walking stops at the edge of the scene, and flight does not.
    pub(super) fn take_stride(&mut self, seconds: f64, scene: Point) -> Point {
        let (at, room, step) = (self.shape.at, scene - self.shape.half, std::mem::take(&mut self.step));
        let inside =
            |at: f64, step: f64, room: f64| step.max((-room - at).min(0.0)).min((room - at).max(0.0));
        let walk = Point::new(inside(at.x, step.x, room.x), inside(at.y, step.y, room.y));
        let stride = walk + self.velocity * seconds;
        if stride.length() > MAX_STRIDE { stride.with_length(MAX_STRIDE) } else { stride }
    }

    /// Into how many parts a path must be cut for this body not to jump over anything.
    pub(super) fn parts_of(&self, path: Point) -> usize {
        (path.length() / self.shape.half.x.min(self.shape.half.y).max(0.05)) as usize + 1
    }
}
