//! The widgets in apps with no window. Bevy lays them out, and finds what is under the pointer.

mod client;
mod dragging;
mod focus;
mod hud;
mod random;
mod redrawing;
mod support;
mod tooltips;
mod trading;
