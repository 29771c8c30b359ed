//! Items, containers, slots and all-or-nothing transactions for games.
