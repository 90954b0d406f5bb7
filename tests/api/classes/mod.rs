mod assignments;
mod checks;
mod people;
mod privacy;
mod roster;
