//! What the prompt says about itself.

use panoply::Content;

use crate::report::{Table, Text};
use crate::scenario::syntax::{self, COMMANDS, Form, QUERIES};

const TERMS: &str = "\
A CONTAINER is ACTOR.NAME or ITEM.contents. A PLACE is a container, perhaps with :SLOT.
In a grid, a SLOT is COLUMN,ROW, perhaps with a turn: hero.bag:3,2@90.
An ACTOR is a label given by `spawn`, and an ITEM one given by `as` or printed, as `ruby[3]`.
`list [KIND]` prints definitions, such as `list items`, and `undo` takes back the last command.
`help WORD` tells of one command, `help queries` of what `get` can ask, and `quit` leaves.
";

pub(super) fn welcome(content: &Content) -> String {
    let archetypes = content.catalog().abilities().archetypes();
    let first = archetypes.iter().next().map(|(id, _)| archetypes.name(id));
    let word = |name: &str| match name.contains([' ', '=', '#']) {
        true => Text::from(format!("\"{name}\"")),
        false => name.into(),
    };
    let hint = first.map(|first| format!(" Start with `spawn hero {}`.", word(first)));
    let hint = hint.unwrap_or_default();
    format!("`help` lists the commands, Tab completes, and Ctrl-D leaves.{hint}")
}

pub(super) fn overview() -> String {
    format!("{}\n{TERMS}", table("Commands", COMMANDS))
}

pub(super) fn about(topic: &str) -> String {
    let forms = [COMMANDS, QUERIES].map(|forms| syntax::find(forms, topic));
    match (topic, forms) {
        ("queries" | "query", _) => table("Queries", QUERIES),
        ("get" | "expect", [command, _]) => table("Command", command) + &table("Queries", QUERIES),
        (_, [None, None]) => overview(),
        (_, [command, query]) => table("Command", command) + &table("Query", query),
    }
}

fn table(title: &str, forms: impl IntoIterator<Item = &'static Form>) -> String {
    let mut table = Table::titled(title);
    for form in forms {
        table.row([form.usage, form.summary]);
    }
    table.to_string()
}
