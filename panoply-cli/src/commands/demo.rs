//! `panoply demo`: the starter pack's scenario, with its comments as the story.

use std::io::{self, Write};

use super::{Status, complain, starter};
use crate::report::{self, paint, style};
use crate::scenario::parse::Parser;
use crate::scenario::session::{Origin, Session};
use crate::scenario::statement::Statement;
use crate::scenario::{Failure, Fault};

const CLOSING: &str = "`panoply play` lets you type these commands yourself, and \
    `panoply new DIR` writes this pack for you to change.";

pub(super) fn demo() -> io::Result<Status> {
    match story() {
        Ok(story) => writeln!(anstream::stdout(), "{story}\n{CLOSING}").map(|()| Status::Success),
        Err(failure) => Ok(complain(&failure)),
    }
}

fn story() -> Result<String, Failure> {
    let (file, tour) = starter::TOUR;
    let origin = Origin { file: file.into(), game: starter::builder() };
    let content = origin.content(None).map_err(|error| Fault::from(error).into_failure())?;
    let (mut session, mut parser) = (Session::new(origin, content), Parser::default());

    // The first paragraph only says where the pack is.
    let mut story = String::new();
    for line in tour.lines().skip_while(|line| !line.is_empty()).skip(1) {
        let Some(step) = parser.line(line)? else {
            story += &report::line(paint(style::STRONG, line.trim_start_matches("# ")));
            continue;
        };
        // Here a refusal is part of the story, so it is told as it would be at a prompt.
        let (text, command) = match &step.statement {
            Statement::Refuse { command, .. } => (line.splitn(3, ' ').last(), &**command),
            Statement::Expect(..) => (None, &step.statement),
            command => (Some(line), command),
        };
        story.extend(text.map(|text| report::line(paint(style::MARGIN, format!("> {text}")))));
        story += &match session.narrate(command) {
            Err(Fault::Refused(refusal)) => format!("  refused for {refusal}\n"),
            outcome => outcome.map_err(Fault::into_failure)?,
        };
    }
    Ok(story)
}
