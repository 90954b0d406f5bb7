//! What a scene or an object has where it says nothing.

/// In steps.
pub const SCENE_WIDTH: f64 = 24.0;
pub const SCENE_HEIGHT: f64 = 18.0;
pub const OBJECT_SIDE: f64 = 1.0;
pub const LOOK: &str = "circle";

/// In a project without scenes, each script plays on an object that has this look. They fill these places, row by row.
pub const STAND_IN_LOOK: &str = "hero";
pub const STAND_IN_COLUMNS: [f64; 7] = [0.0, 3.0, -3.0, 6.0, -6.0, 9.0, -9.0];
pub const STAND_IN_ROWS: [f64; 5] = [0.0, -3.0, 3.0, -6.0, 6.0];
