//! Lines from a terminal, with editing, history and completion, or from a pipe.

use std::io::{self, BufRead, BufReader, IsTerminal, Lines};
use std::iter::Enumerate;
use std::path::PathBuf;

use encoding_rs_io::DecodeReaderBytesBuilder;
use rustyline::error::ReadlineError;
use rustyline::history::FileHistory;
use rustyline::{CompletionType, Config, Editor};

use super::complete::Completion;
use crate::scenario::world::World;

pub(super) enum Input {
    Terminal(Box<Editor<Completion, FileHistory>>),
    /// The lines, each with its index.
    Pipe(Enumerate<Lines<Box<dyn BufRead>>>),
}

impl Input {
    pub(super) fn open() -> io::Result<Self> {
        if !io::stdin().is_terminal() {
            let mut decoder = DecodeReaderBytesBuilder::new();
            let text =
                decoder.encoding(Some(encoding_rs::UTF_8)).bom_override(true).build(io::stdin());
            let text: Box<dyn BufRead> = Box::new(BufReader::new(text));
            return Ok(Self::Pipe(text.lines().enumerate()));
        }
        let config = Config::builder().auto_add_history(true).completion_type(CompletionType::List);
        let mut editor = Editor::with_config(config.build()).map_err(io::Error::other)?;
        // History is a convenience, so a file that cannot be read or written is no error.
        _ = history_file().map(|file| editor.load_history(&file));
        Ok(Self::Terminal(editor.into()))
    }

    pub(super) fn is_terminal(&self) -> bool {
        matches!(self, Self::Terminal(_))
    }

    /// The next line, unless the input has ended. Names are completed from `world`.
    pub(super) fn read(&mut self, sign: &str, world: &World) -> io::Result<Option<String>> {
        let editor = match self {
            Self::Terminal(editor) => editor,
            Self::Pipe(lines) => {
                return lines.next().map(|(index, line)| valid(index, &line?)).transpose();
            }
        };
        editor.set_helper(Some(Completion::new(world.clone())));
        match editor.readline(sign) {
            Ok(line) => {
                _ = history_file().map(|file| editor.append_history(&file));
                Ok(Some(line))
            }
            Err(ReadlineError::Interrupted) => Ok(Some(String::new())),
            Err(ReadlineError::Eof) => Ok(None),
            Err(error) => Err(io::Error::other(error)),
        }
    }
}

/// The decoder leaves a replacement character where the bytes were not valid.
fn valid(index: usize, line: &str) -> io::Result<String> {
    if line.contains([char::REPLACEMENT_CHARACTER, '\0']) {
        let message =
            format!("line {} of the input is not valid UTF-8: save it as that", index + 1);
        return Err(io::Error::new(io::ErrorKind::InvalidData, message));
    }
    Ok(line.trim_end().into())
}

fn history_file() -> Option<PathBuf> {
    Some(std::env::home_dir()?.join(".panoply_history"))
}
