mod assignments;
mod checks;
mod games;
mod people;
mod privacy;
mod roster;
