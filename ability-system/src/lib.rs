//! Attributes, effects, abilities, cues, health and stamina for games.
