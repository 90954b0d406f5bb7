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
    /// To so many places.
    Round,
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
            "round" => Self::Round,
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
            Self::Round => round_to(a, b),
        }
    }
}

/// Unlike the standard test, this one stays in the processor's floating-point registers.
#[inline(always)]
pub fn is_finite(x: f64) -> bool {
    !(x * 0.0).is_nan()
}

/// The whole number from 0 to 2^52 that this is. Adding 2^52 puts it in the low bits, which is quicker than a cast.
#[inline(always)]
fn whole(x: f64) -> Option<u64> {
    const SHIFT: u64 = 1 << 52;
    let shifted = x + SHIFT as f64;
    let whole = shifted.to_bits().wrapping_sub((SHIFT as f64).to_bits());
    (whole < SHIFT && shifted - SHIFT as f64 == x).then_some(whole)
}

#[inline(never)]
fn round_to(x: f64, places: f64) -> f64 {
    let scale = libm::pow(10.0, places.round().clamp(-300.0, 300.0));
    if (x * scale).is_infinite() { x } else { (x * scale).round() / scale }
}

/// Rounded to 12 places, so that the sine of 30 is a half and the cosine of 90 is zero.
fn in_degrees(function: fn(f64) -> f64, degrees: f64) -> f64 {
    (function((degrees % 360.0).to_radians()) * 1e12).round() / 1e12
}

/// Has the sign of the divisor, so that counting down wraps round.
#[inline(always)]
fn remainder(a: f64, b: f64) -> f64 {
    // Far quicker than the general case, and as exact.
    if let (Some(a), Some(b @ 1..)) = (whole(a), whole(b)) {
        return (a % b) as i64 as f64;
    }
    let rest = a % b;
    if rest != 0.0 && (rest < 0.0) != (b < 0.0) { rest + b } else { rest }
}

/// SplitMix64.
#[derive(Clone)]
pub struct Random(pub u64);

impl Random {
    /// From 0 up to, but not including, 1.
    pub fn fraction(&mut self) -> f64 {
        self.0 = self.0.wrapping_add(0x9E37_79B9_7F4A_7C15);
        let mixed = (self.0 ^ self.0 >> 30).wrapping_mul(0xBF58_476D_1CE4_E5B9);
        let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94D0_49BB_1331_11EB);
        ((mixed ^ mixed >> 31) >> 11) as f64 / (1u64 << 53) as f64
    }

    /// A whole number if both ends are whole, and else any number between them.
    pub fn between(&mut self, one: f64, other: f64) -> f64 {
        let (low, high, fraction) = (one.min(other), one.max(other), self.fraction());
        match low == low.floor() && high == high.floor() {
            true => low + (fraction * (high - low + 1.0)).floor(),
            false => low + fraction * (high - low),
        }
    }

    pub fn below(&mut self, count: usize) -> usize {
        (self.fraction() * count as f64) as usize
    }
}
