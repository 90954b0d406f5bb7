//! Finds the shapes near a place, in time that follows how many there are.

use super::geometry::Shape;

/// A shape over more cells than this is kept aside, and looked at by every search.
const MAX_CELLS_OF_A_SHAPE: i64 = 64;

/// Square cells, hashed into about as many buckets as there are shapes, so a vast scene costs no more than a small one.
#[derive(Clone, Default)]
pub struct Grid {
    shapes: Vec<(usize, Shape)>,
    cells_per_step: f64,
    /// Where each bucket ends in `filed`.
    ends: Vec<u32>,
    filed: Vec<u32>,
    large: Vec<u32>,
    /// The last search that came upon each shape.
    seen: Vec<u32>,
    searches: u32,
}

#[derive(Clone, Copy)]
struct Cells {
    left: i64,
    right: i64,
    bottom: i64,
    top: i64,
}

impl Cells {
    fn under(shape: Shape, cells_per_step: f64) -> Self {
        // Cells are all alike but for the two that a cast towards zero would merge, which the shift moves far away.
        let cell = |steps: f64| i64::from((steps * cells_per_step + 1e6) as i32);
        let (low, high) = (shape.at - shape.half, shape.at + shape.half);
        Self { left: cell(low.x), right: cell(high.x), bottom: cell(low.y), top: cell(high.y) }
    }

    fn count(self) -> i64 {
        (self.right - self.left + 1).saturating_mul(self.top - self.bottom + 1)
    }

    /// Calls `visit` with each cell's bucket, out of a number that is a power of two.
    fn each(self, buckets: usize, mut visit: impl FnMut(usize)) {
        for y in self.bottom..=self.top {
            let row = (y as u64).wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 32;
            (self.left..=self.right).for_each(|x| visit(row.wrapping_add(x as u64) as usize & (buckets - 1)));
        }
    }
}

impl Grid {
    pub fn refill(&mut self, shapes: impl Iterator<Item = (usize, Shape)>) {
        self.shapes.clear();
        self.shapes.extend(shapes);
        // A harmonic mean, so that a few long walls do not make the cells too coarse for a crowd of small things.
        let smallness: f64 = self.shapes.iter().map(|(_, shape)| 1.0 / (shape.half.x + shape.half.y)).sum();
        self.cells_per_step = smallness / (2 * self.shapes.len().max(1)) as f64;

        let buckets = (self.shapes.len() * 2).next_power_of_two();
        let Self { shapes, ends, filed, large, seen, cells_per_step, searches } = self;
        let cells = || shapes.iter().map(|(_, shape)| Cells::under(*shape, *cells_per_step)).zip(0..);
        ends.clear();
        ends.resize(buckets, 0);
        large.clear();
        for (cells, at) in cells() {
            match cells.count() > MAX_CELLS_OF_A_SHAPE {
                true => large.push(at),
                false => cells.each(buckets, |bucket| ends[bucket] += 1),
            }
        }
        let mut total = 0;
        for start in ends.iter_mut() {
            total += std::mem::replace(start, total);
        }
        filed.resize(total as usize, 0);
        for (cells, at) in cells().filter(|(cells, _)| cells.count() <= MAX_CELLS_OF_A_SHAPE) {
            cells.each(buckets, |bucket| {
                filed[ends[bucket] as usize] = at;
                ends[bucket] += 1;
            });
        }
        seen.clear();
        seen.resize(shapes.len(), 0);
        *searches = 0;
    }

    /// Replaces `found` with the shapes whose boxes meet `area`, and returns how many it had to look at.
    pub fn search(&mut self, area: Shape, found: &mut Vec<usize>) -> usize {
        let Self { shapes, ends, filed, large, seen, cells_per_step, searches } = self;
        found.clear();
        *searches += 1;
        let mut work = 1;
        let mut look_at = |candidates: &[u32]| {
            work += candidates.len();
            // In a crowd no branch on a meeting can be predicted, so each is written down, and only some are kept.
            let mut kept = found.len();
            found.resize(kept + candidates.len(), 0);
            for &at in candidates {
                let (index, shape) = shapes[at as usize];
                let is_new = std::mem::replace(&mut seen[at as usize], *searches) != *searches;
                found[kept] = index;
                kept += usize::from(is_new & shape.box_meets(area));
            }
            found.truncate(kept);
        };
        let cells = Cells::under(area, *cells_per_step);
        if cells.count() >= shapes.len() as i64 {
            work += shapes.len();
            found.extend(shapes.iter().filter(|(_, shape)| shape.box_meets(area)).map(|(index, _)| index));
        } else {
            look_at(large);
            cells.each(ends.len(), |bucket| {
                let start = bucket.checked_sub(1).map_or(0, |before| ends[before]);
                look_at(&filed[start as usize..ends[bucket] as usize]);
            });
        }
        found.sort_unstable();
        work
    }
}
