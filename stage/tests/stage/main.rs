mod blocks;
mod debugging;
mod examples;
mod limits;
mod space;
mod support;
