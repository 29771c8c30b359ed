//! The question of how much fits, and the providers that answer it.
