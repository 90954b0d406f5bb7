mod blocks;
mod debugging;
mod examples;
mod limits;
mod rewind;
mod runs;
mod space;
mod support;
