mod compile;
mod flat;
mod generate;
mod support;
mod vectors;
