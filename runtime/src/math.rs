//! Arithmetic and randomness that come out the same on every machine. A result that is not finite is a fault.

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Unary {
    Negate,
    Round,
    Floor,
    Ceil,
    Abs,
    Sqrt,
    Sin,
    Cos,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Binary {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    Pow,
    Min,
    Max,
}

impl Unary {
    pub fn named(name: &str) -> Option<Self> {
        Some(match name {
            "round" => Self::Round,
            "floor" => Self::Floor,
            "ceil" => Self::Ceil,
            "abs" => Self::Abs,
            "sqrt" => Self::Sqrt,
            "sin" => Self::Sin,
            "cos" => Self::Cos,
            _ => return None,
        })
    }

    /// NaN in gives NaN out.
    #[inline(always)]
    pub fn apply(self, x: f64) -> f64 {
        match self {
            Self::Negate => -x,
            Self::Round => x.round(),
            Self::Floor => x.floor(),
            Self::Ceil => x.ceil(),
            Self::Abs => x.abs(),
            Self::Sqrt => x.sqrt(),
            Self::Sin => in_degrees(libm::sin, x),
            Self::Cos => in_degrees(libm::cos, x),
        }
    }
}

impl Binary {
    pub fn named(name: &str) -> Option<Self> {
        Some(match name {
            "pow" => Self::Pow,
            "min" => Self::Min,
            "max" => Self::Max,
            _ => return None,
        })
    }

    /// NaN in gives NaN out.
    #[inline(always)]
    pub fn apply(self, a: f64, b: f64) -> f64 {
        let unless_nan = |result| if a.is_nan() | b.is_nan() { f64::NAN } else { result };
        match self {
            Self::Add => a + b,
            Self::Subtract => a - b,
            Self::Multiply => a * b,
            Self::Divide => a / b,
            Self::Remainder => remainder(a, b),
            Self::Pow => unless_nan(libm::pow(a, b)),
            Self::Min => unless_nan(if a < b { a } else { b }),
            Self::Max => unless_nan(if a > b { a } else { b }),
        }
    }
}

/// Rounded to 12 places, so that the sine of 30 is a half and the cosine of 90 is zero.
fn in_degrees(function: fn(f64) -> f64, degrees: f64) -> f64 {
    (function((degrees % 360.0).to_radians()) * 1e12).round() / 1e12
}

/// Has the sign of the divisor, so that counting down wraps round.
#[inline(always)]
fn remainder(a: f64, b: f64) -> f64 {
    let (whole_a, whole_b) = (a as i64, b as i64);
    // Far quicker than the general case, and as exact.
    if whole_a as f64 == a && whole_b as f64 == b && whole_b > 0 && whole_a.max(whole_b) < i64::MAX {
        return whole_a.rem_euclid(whole_b) as f64;
    }
    let rest = a % b;
    if rest != 0.0 && (rest < 0.0) != (b < 0.0) { rest + b } else { rest }
}

/// SplitMix64.
pub struct Random(pub u64);

impl Random {
    /// From 0 up to, but not including, 1.
    pub fn fraction(&mut self) -> f64 {
        self.0 = self.0.wrapping_add(0x9E37_79B9_7F4A_7C15);
        let mixed = (self.0 ^ self.0 >> 30).wrapping_mul(0xBF58_476D_1CE4_E5B9);
        let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94D0_49BB_1331_11EB);
        ((mixed ^ mixed >> 31) >> 11) as f64 / (1u64 << 53) as f64
    }

    pub fn whole(&mut self, one: f64, other: f64) -> f64 {
        let (low, high) = (one.min(other).round(), one.max(other).round());
        low + (self.fraction() * (high - low + 1.0)).floor()
    }
}
