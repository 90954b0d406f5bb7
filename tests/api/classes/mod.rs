mod people;
mod roster;
