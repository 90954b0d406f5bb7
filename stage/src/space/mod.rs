//! Movement, walls and bumping.

mod body;
mod geometry;
mod grid;

pub use body::Body;
use body::Ground;
pub use geometry::{Point, Shape, tidy};
use grid::Grid;

use crate::limits::{MAX_BUMPS, MAX_WORK};

/// Bodies this near to each other neither overlap nor are apart.
const SLACK: f64 = 1e-4;
/// What flies this far beyond the edge is gone.
const HORIZON: f64 = 10.0;

/// What a tick's movement led to. Bodies are given by their places in the list.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Happening {
    Bumped { body: usize, other: usize },
    ReachedEdge { body: usize },
    FlewAway { body: usize },
}

#[derive(Clone, Default)]
pub struct Space {
    pub bodies: Vec<Body>,
    /// Half the scene's width and height.
    pub half: Point,
    /// Counts comparisons between bodies, so that the caller can put a limit on them.
    pub work: usize,
    walls: Grid,
    /// The bodies that scripts have made, placed or reshaped since `walls` was filled.
    unfiled: Vec<usize>,
    everything: Grid,
    near: Vec<usize>,
    contacts: Vec<u32>,
}

impl Space {
    pub fn find(&self, serial: u32) -> Option<usize> {
        // Serials rise by one or more, so the search need only cover as many places as there are gaps.
        let most = serial.checked_sub(self.bodies.first()?.serial)? as usize;
        let behind = self.bodies.last()?.serial.checked_sub(serial)? as usize;
        let last = self.bodies.len() - 1;
        let least = last.saturating_sub(behind);
        let found = self.bodies[least..=most.min(last)].binary_search_by_key(&serial, |body| body.serial);
        Some(least + found.ok()?)
    }

    /// Moves every body and finds what touches what. It gives up once it is past a limit.
    pub fn advance(&mut self, seconds: f64, happenings: &mut Vec<Happening>) {
        self.file_walls();
        // Walls go first, so that what stands on one goes with it.
        for is_wall in [true, false] {
            let mut moved = false;
            for at in 0..self.bodies.len() {
                if self.work > MAX_WORK {
                    return;
                }
                if self.bodies[at].solid == is_wall {
                    moved |= self.travel(at, seconds);
                    self.meet_edge(at, happenings);
                }
            }
            if is_wall && moved {
                self.file_walls();
            }
        }
        let paths = self.bodies.iter().map(|body| body.shape.swept(body.travelled * -1.0));
        self.everything.refill(paths.enumerate());
        for at in 0..self.bodies.len() {
            if self.bodies[at].feels && self.work <= MAX_WORK && happenings.len() <= MAX_BUMPS {
                self.feel(at, happenings);
            }
        }
    }

    /// Whether no wall stands between two bodies.
    pub fn in_sight(&mut self, one: usize, other: usize) -> bool {
        let (from, to) = (self.bodies[one].shape.at, self.bodies[other].shape.at);
        self.find_walls_near(Shape { at: from, ..Shape::default() }.swept(to - from));
        let is_in_the_way =
            |&wall: &usize| wall != one && wall != other && self.bodies[wall].shape.blocks(from, to);
        !self.near.iter().any(is_in_the_way)
    }

    /// A body to place or reshape in the middle of a tick.
    pub fn change(&mut self, at: usize) -> &mut Body {
        if self.unfiled.last() != Some(&at) {
            self.unfiled.push(at);
        }
        &mut self.bodies[at]
    }

    fn find_walls_near(&mut self, area: Shape) {
        self.work += self.walls.search(area, &mut self.near) + self.unfiled.len() / 4;
        self.unfiled.retain(|&at| self.bodies[at].solid);
        self.near.extend(&self.unfiled);
        self.near.retain(|&at| self.bodies[at].solid && !self.bodies[at].gone);
    }

    pub fn file_walls(&mut self) {
        self.unfiled.clear();
        let walls = self.bodies.iter().enumerate().filter(|(_, body)| body.solid);
        self.walls.refill(walls.map(|(at, body)| (at, body.shape)));
    }

    /// Whether a wall other than `except` covers a point.
    pub fn has_wall_at(&mut self, at: Point, except: Option<usize>) -> bool {
        let point = Shape { at, ..Shape::default() };
        self.find_walls_near(point);
        let mut walls =
            self.near.iter().filter(|&&wall| Some(wall) != except).map(|&wall| &self.bodies[wall]);
        walls.any(|wall| wall.shape.gap(point).0 <= 0.0)
    }

    /// Says whether it tried to move.
    fn travel(&mut self, at: usize, seconds: f64) -> bool {
        if let Some(Ground::Wall(serial)) = self.bodies[at].ground
            && let Some(carried) = self.find(serial).map(|wall| self.bodies[wall].travelled)
        {
            self.bodies[at].step += carried;
        }
        let stride = self.bodies[at].take_stride(seconds, self.half);
        let (start, parts) = (self.bodies[at].shape, self.bodies[at].parts_of(stride));
        self.near.clear();
        if !stride.is_zero() {
            // Sliding along a wall can lead as far aside as the stride is long.
            self.work += self.walls.search(start.grown(stride.length()), &mut self.near);
            self.near.retain(|&wall| wall != at);
        }
        let mut shape = start;
        if self.near.is_empty() {
            shape.at += stride;
        } else {
            self.work += parts * self.near.len();
            for _ in 0..parts {
                shape = self.clear_of_walls(at, shape.moved(stride * (1.0 / parts as f64)));
            }
        }
        let body = &mut self.bodies[at];
        (body.shape, body.stride, body.travelled) = (shape, stride, shape.at - start.at);
        !stride.is_zero()
    }

    /// The deepest overlap goes first, so that nothing catches on the seam between two walls. A corner takes two.
    fn clear_of_walls(&mut self, at: usize, mut shape: Shape) -> Shape {
        for _ in 0..3 {
            let gaps = self.near.iter().map(|&wall| (shape.gap(self.bodies[wall].shape), wall));
            let deepest = gaps.min_by(|(a, _), (b, _)| a.0.total_cmp(&b.0));
            let Some(((gap, away), wall)) = deepest.filter(|((gap, _), _)| *gap < -SLACK / 2.0) else {
                break;
            };
            shape.at += away * -gap;
            if self.bodies[at].falls() {
                let surface = Ground::Wall(self.bodies[wall].serial);
                self.bodies[at].stop_at(surface, away);
            }
        }
        shape
    }

    fn meet_edge(&mut self, at: usize, happenings: &mut Vec<Happening>) {
        let body = &mut self.bodies[at];
        let Shape { at: place, half, .. } = body.shape;
        let beyond = place.abs() + half - self.half;
        let inward = [Point::new(-place.x.signum(), 0.0), Point::new(0.0, -place.y.signum())];
        body.normals.clear();
        let mut has_reached = false;
        for ((beyond, inward), edge) in [beyond.x, beyond.y].into_iter().zip(inward).zip(&mut body.edges) {
            let touched = (beyond >= -SLACK).then_some(inward);
            body.normals.extend(touched);
            // Coming in from outside is not reaching the edge.
            let reached = touched.filter(|_| *edge == touched || inward.dot(body.travelled) < 0.0);
            has_reached |= std::mem::replace(edge, reached) != reached && reached.is_some();
        }
        if body.falls() {
            (0..body.normals.len()).for_each(|edge| body.stop_at(Ground::Edge, body.normals[edge]));
        }
        happenings.extend(has_reached.then_some(Happening::ReachedEdge { body: at }));
        let outside = beyond - half * 2.0;
        if outside.x.max(outside.y) > HORIZON
            && body.normals.iter().any(|inward| inward.dot(body.velocity) < 0.0)
        {
            happenings.push(Happening::FlewAway { body: at });
        }
    }

    fn feel(&mut self, at: usize, happenings: &mut Vec<Happening>) {
        let area = self.bodies[at].shape.swept(self.bodies[at].travelled * -1.0).grown(SLACK);
        self.work += self.everything.search(area, &mut self.near);
        self.contacts.clear();
        for &other in self.near.iter().filter(|&&other| other != at) {
            let (body, met) = (&self.bodies[at], &self.bodies[other]);
            let is_new = || body.touching.binary_search(&met.serial).is_err();
            let found = match body.solid || met.solid {
                true => wall_contact(body, met, is_new),
                false => overlap(body, met, &mut self.work),
            };
            self.work += 1;
            let Some((normal, is_new)) = found.map(|normal| (normal, is_new())) else { continue };
            self.contacts.push(met.serial);
            if is_new {
                happenings.push(Happening::Bumped { body: at, other });
            }
            if met.solid {
                self.bodies[at].normals.insert(0, normal);
            } else if is_new {
                self.bodies[at].normals.push(normal);
            }
        }
        self.bodies[at].touching.clone_from(&self.contacts);
    }
}

/// The way out from `other`, if the two overlapped at any time in the last tick. Standing side by side is not that.
fn overlap(body: &Body, other: &Body, work: &mut usize) -> Option<Point> {
    let path = body.travelled - other.travelled;
    let parts = body.parts_of(path).min(other.parts_of(path));
    *work += parts - 1;
    let gaps =
        (0..parts).rev().map(|part| body.shape.moved(path * -(part as f64 / parts as f64)).gap(other.shape));
    gaps.filter(|(gap, _)| *gap < -SLACK).map(|(_, away)| away).next()
}

/// The way out from `other`, where one of the two is a wall. Nothing gets into one, so pushing against it counts, and so
/// does staying there afterwards.
fn wall_contact(body: &Body, other: &Body, is_new: impl Fn() -> bool) -> Option<Point> {
    let (gap, away) = body.shape.gap(other.shape);
    let is_pushing = || (body.stride - other.stride).dot(away) < -SLACK / 2.0;
    let is_against =
        gap <= SLACK && !body.shape.shares_a_corner(other.shape, SLACK) && (is_pushing() || !is_new());
    (gap < -SLACK || is_against).then_some(away)
}
