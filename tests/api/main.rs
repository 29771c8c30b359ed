//! What scenarios cannot reach, through the public API alone.

mod abilities;
mod actor_saves;
mod commands;
mod effects;
mod events;
mod finer_points;
mod format_1;
mod inspection;
mod limits;
mod loading;
mod seams;
mod support;
mod timers;
