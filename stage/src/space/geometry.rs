//! Points and shapes. Trigonometry comes from `libm`, whose results are the same on every machine.

use std::ops::{Add, AddAssign, Mul, Sub};

/// To a millionth, so that sixty sixtieths of a step read as one step.
pub fn tidy(number: f64) -> f64 {
    (number * 1e6).round() / 1e6 + 0.0
}

#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Point {
    pub x: f64,
    pub y: f64,
}

impl Point {
    pub const fn new(x: f64, y: f64) -> Self {
        Self { x, y }
    }

    /// One step at an angle in degrees. The four straight directions are exact.
    pub fn at_angle(degrees: f64) -> Self {
        match degrees.rem_euclid(360.0) {
            0.0 => Self::new(1.0, 0.0),
            90.0 => Self::new(0.0, 1.0),
            180.0 => Self::new(-1.0, 0.0),
            270.0 => Self::new(0.0, -1.0),
            degrees => {
                let (y, x) = libm::sincos(degrees.to_radians());
                Self { x, y }
            }
        }
    }

    pub fn angle(self) -> f64 {
        libm::atan2(self.y, self.x).to_degrees().rem_euclid(360.0)
    }

    pub fn dot(self, other: Self) -> f64 {
        self.x * other.x + self.y * other.y
    }

    pub fn length(self) -> f64 {
        self.dot(self).sqrt()
    }

    pub fn is_zero(self) -> bool {
        self == Self::default()
    }

    /// The same direction and this length. No direction stays no direction.
    pub fn with_length(self, length: f64) -> Self {
        let present = self.length();
        if present > 0.0 { Self::new(self.x / present, self.y / present) * length } else { Self::default() }
    }

    pub fn abs(self) -> Self {
        Self::new(self.x.abs(), self.y.abs())
    }
}

impl Add for Point {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self::new(self.x + other.x, self.y + other.y)
    }
}

impl AddAssign for Point {
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl Sub for Point {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self::new(self.x - other.x, self.y - other.y)
    }
}

impl Mul<f64> for Point {
    type Output = Self;

    fn mul(self, factor: f64) -> Self {
        Self::new(self.x * factor, self.y * factor)
    }
}

/// An upright box with rounded corners, which covers boxes, circles and pills with one formula.
#[derive(Debug, Clone, Copy, Default)]
pub struct Shape {
    pub at: Point,
    /// Half its width and height.
    pub half: Point,
    pub radius: f64,
}

impl Shape {
    /// The box around this shape as it travels by `path`.
    pub fn swept(self, path: Point) -> Self {
        Self { at: self.at + path * 0.5, half: self.half + path.abs() * 0.5, radius: 0.0 }
    }

    pub fn moved(self, by: Point) -> Self {
        Self { at: self.at + by, ..self }
    }

    pub fn grown(self, margin: f64) -> Self {
        Self { half: self.half + Point::new(margin, margin), ..self }
    }

    pub fn box_meets(self, other: Self) -> bool {
        let apart = (self.at - other.at).abs() - self.half - other.half;
        (apart.x <= 0.0) & (apart.y <= 0.0)
    }

    /// Whether the boxes around the two meet at a corner and nowhere else.
    pub fn shares_a_corner(self, other: Self, slack: f64) -> bool {
        let apart = (self.at - other.at).abs() - self.half - other.half;
        apart.x >= -slack && apart.y >= -slack
    }

    /// How far this is from another shape, below 0 when they overlap, and the shortest way from it.
    pub fn gap(self, other: Self) -> (f64, Point) {
        let (offset, radii) = (self.at - other.at, self.radius + other.radius);
        let apart = offset.abs() - self.half - other.half + Point::new(radii, radii);
        let (distance, away) = match (apart.x > 0.0 && apart.y > 0.0, apart.x > apart.y) {
            (true, _) => (apart.length(), apart.with_length(1.0)),
            (false, true) => (apart.x, Point::new(1.0, 0.0)),
            (false, false) => (apart.y, Point::new(0.0, 1.0)),
        };
        (distance - radii, Point::new(away.x.copysign(offset.x), away.y.copysign(offset.y)))
    }

    /// Whether the line between two points passes through this shape's box.
    pub fn blocks(self, from: Point, to: Point) -> bool {
        let (middle, half_line) = ((from + to) * 0.5 - self.at, (to - from) * 0.5);
        let (reach, across) = (self.half + half_line.abs(), Point::new(-half_line.y, half_line.x));
        middle.x.abs() < reach.x
            && middle.y.abs() < reach.y
            && middle.dot(across).abs() < self.half.dot(across.abs())
    }
}
