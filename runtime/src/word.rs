//! Values as the machine holds them: a finite number, or a NaN that carries something else.
//!
//! Arithmetic on anything but numbers gives NaN, so one test of the result finds both wrong types and overflow.

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Word(pub u64);

const PAYLOAD: u64 = (1 << 48) - 1;
const BOOL: u64 = 0xFFF9 << 48;
const TEXT: u64 = 0xFFFA << 48;
const OBJECT: u64 = 0xFFFB << 48;
const GONE: u64 = 0xFFFC << 48;
const LIST: u64 = 0xFFFD << 48;
const TABLE: u64 = 0xFFFE << 48;

/// How many lists and tables there can be, and likewise versions of each. The two halves of a payload hold them.
pub const MOST_COLLECTIONS: usize = 1 << 24;

pub enum Kind {
    Number(f64),
    Bool(bool),
    /// An index into the texts.
    Text(usize),
    /// A row of the object table. The object may have been removed since.
    Object(usize),
    /// A removed object that has lost its row. Each has a number of its own.
    Gone(u64),
    List,
    Table,
}

impl Word {
    pub const ZERO: Self = Self(0);
    /// Negative zero marks a key that was never set: it reads as 0 without being looked at.
    pub const UNSET: Self = Self(1 << 63);
    pub const FALSE: Self = Self(BOOL);
    pub const TRUE: Self = Self(BOOL | 1);
    pub const EMPTY: Self = Self(TEXT);
    pub const WORLD: Self = Self(OBJECT);
    pub const NOTHING: Self = Self(GONE);

    pub fn number(number: f64) -> Self {
        Self(number.to_bits())
    }

    pub fn bool(truth: bool) -> Self {
        Self(BOOL | u64::from(truth))
    }

    pub fn text(index: usize) -> Self {
        Self(TEXT | index as u64)
    }

    pub fn object(row: usize) -> Self {
        Self(OBJECT | row as u64)
    }

    pub fn gone(serial: u64) -> Self {
        Self(GONE | serial & PAYLOAD)
    }

    pub fn collection(index: usize, is_table: bool) -> Self {
        Self(if is_table { TABLE } else { LIST } | index as u64)
    }

    /// Whether it is a list or a table.
    pub fn is_collection(self) -> bool {
        self.0 >= LIST
    }

    pub fn is_table(self) -> bool {
        self.0 >= TABLE
    }

    /// Which list or table it is, if it is one.
    pub fn collection_index(self) -> usize {
        self.0 as usize % MOST_COLLECTIONS
    }

    pub fn version(self) -> usize {
        ((self.0 & PAYLOAD) / MOST_COLLECTIONS as u64) as usize
    }

    pub fn next_version(self) -> Self {
        Self(self.0 + MOST_COLLECTIONS as u64)
    }

    /// NaN unless this is a number.
    pub fn float(self) -> f64 {
        f64::from_bits(self.0)
    }

    pub fn is_number(self) -> bool {
        self.0 < BOOL
    }

    pub fn as_text(self) -> Option<usize> {
        self.payload(TEXT)
    }

    pub fn as_row(self) -> Option<usize> {
        self.payload(OBJECT)
    }

    /// Its row, or for anything but an object a number that is past every row. It saves a test before a look-up.
    pub fn row_or_far(self) -> usize {
        (self.0 ^ OBJECT).try_into().unwrap_or(usize::MAX)
    }

    /// The whole number below 2^32 that this is, read from its bits, which is quicker than a cast there and back.
    pub fn as_index(self) -> Option<usize> {
        let (exponent, fraction) = ((self.0 >> 52).wrapping_sub(1023), self.0 << 12);
        if exponent >= 32 || fraction << exponent != 0 {
            return (self == Self::ZERO).then_some(0);
        }
        Some(((1 << 63 | fraction >> 1) >> (63 - exponent)) as usize)
    }

    fn payload(self, tag: u64) -> Option<usize> {
        (self.0 & !PAYLOAD == tag).then_some((self.0 & PAYLOAD) as usize)
    }

    pub fn kind(self) -> Kind {
        let payload = self.0 & PAYLOAD;
        match self.0 & !PAYLOAD {
            BOOL => Kind::Bool(payload != 0),
            TEXT => Kind::Text(payload as usize),
            OBJECT => Kind::Object(payload as usize),
            GONE => Kind::Gone(payload),
            LIST => Kind::List,
            TABLE => Kind::Table,
            _ => Kind::Number(self.float()),
        }
    }

    /// The language's `==`, but for what is in lists and tables. Equal texts share an index.
    pub fn equals(self, other: Self) -> bool {
        self == other || self.float() == other.float()
    }

    /// The same value, in the one form that is stored and hashed: zero is positive.
    pub fn plain(self) -> Self {
        if self == Self::UNSET { Self::ZERO } else { self }
    }
}
