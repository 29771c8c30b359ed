//! The starter pack, which is built into the command.

use panoply::{Content, ContentBuilder};

/// The name of a file, and its text.
pub(super) type File = (&'static str, &'static str);

macro_rules! embed {
    ($name:literal) => {
        ($name, include_str!(concat!("../../starter/", $name)))
    };
}

pub(super) const PACK: [File; 3] =
    [embed!("actors.toml"), embed!("combat.toml"), embed!("gear.toml")];

pub(super) const TOUR: File = embed!("tour.scenario");

pub(super) fn builder() -> ContentBuilder {
    let mut builder = Content::builder();
    for (name, text) in PACK {
        builder.toml(name, text);
    }
    builder
}
