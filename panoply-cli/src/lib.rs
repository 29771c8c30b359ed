//! The panoply command, and a scenario runner for games' own tests.
