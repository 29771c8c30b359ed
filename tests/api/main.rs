//! What scenarios cannot reach, through the public API alone.

mod abilities;
mod action;
mod actor_saves;
mod bulk;
mod combat;
mod commands;
mod data;
mod dragging;
mod effects;
mod events;
mod finer_points;
mod format_1;
mod gear_commands;
mod idling;
mod inspection;
mod largest;
mod limits;
mod loading;
mod mail;
mod passives;
mod recipe_book;
mod seams;
mod support;
mod timers;
mod units;
mod updates;
