//! Lines from a terminal, with editing, history and completion, or from a pipe.

use std::io::{self, BufRead, IsTerminal};
use std::path::PathBuf;

use rustyline::error::ReadlineError;
use rustyline::history::FileHistory;
use rustyline::{CompletionType, Config, Editor};

use super::complete::Completion;
use crate::scenario::world::World;

pub(super) enum Input {
    Terminal(Box<Editor<Completion, FileHistory>>),
    Pipe,
}

impl Input {
    pub(super) fn open() -> io::Result<Self> {
        if !io::stdin().is_terminal() {
            return Ok(Self::Pipe);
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
        let Self::Terminal(editor) = self else {
            let line = io::stdin().lock().split(b'\n').next().transpose()?;
            return Ok(line.map(|line| String::from_utf8_lossy(&line).trim_end().into()));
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

fn history_file() -> Option<PathBuf> {
    Some(std::env::home_dir()?.join(".panoply_history"))
}
