//! How each command and query is written, for help, completion and messages.

/// One command or query.
#[derive(Debug)]
pub(crate) struct Form {
    /// Its word, and then its arguments.
    pub(crate) usage: &'static str,
    pub(crate) summary: &'static str,
}

impl Form {
    pub(crate) fn word(&self) -> &'static str {
        self.usage.split(' ').next().unwrap_or_default()
    }
}

pub(crate) fn find(forms: &'static [Form], word: &str) -> Option<&'static Form> {
    forms.iter().find(|form| form.word().eq_ignore_ascii_case(word))
}

const fn form(usage: &'static str, summary: &'static str) -> Form {
    Form { usage, summary }
}

#[rustfmt::skip]
pub(crate) const COMMANDS: &[Form] = &[
    form("use PATH", "Takes the content from a pack"),
    form("seed N", "Starts the random numbers again"),
    form("tick SECONDS", "Lets time pass"),
    form("spawn LABEL ARCHETYPE", "Makes an actor"),
    form("despawn ACTOR", "Removes an actor and what it carries"),
    form("link OWNER ACTOR", "Makes an owner's items grant to an actor"),
    form("unlink OWNER", "Makes an owner's items grant to nobody"),
    form("end-play ACTOR", "Revokes all of an actor's grants"),
    form("begin-play ACTOR", "Derives them again"),
    form("reconcile ACTOR", "Works out its grants from scratch"),
    form("give PLACE DEFINITION [xN] [Counter=V]... [as LABEL]", "Makes items"),
    form("move ITEM PLACE", "Moves a whole pile, and never merges"),
    form("transfer ITEM CONTAINER", "Moves a pile, topping up alike ones"),
    form("equip ITEM PLACE", "Moves a pile, and stows what is in the way"),
    form("swap ITEM ITEM", "Exchanges two piles"),
    form("split ITEM N PLACE as LABEL", "Takes units to a new pile"),
    form("merge ITEM ITEM", "Moves units from the first to the second"),
    form("destroy ITEM [xN]", "Removes a pile, or some of its units"),
    form("take CONTAINER DEFINITION xN", "Removes units, oldest first"),
    form("set-state ITEM STATE|none", "Gives a pile a state of its own"),
    form("set-tags ITEM [TAG]...", "Replaces a pile's dynamic tags"),
    form("set-counter ITEM COUNTER V|none", "Sets or removes a counter"),
    form("select PLACE", "Selects a slot, or none"),
    form("begin", "Gathers item commands in a transaction"),
    form("commit", "Runs them, all or none"),
    form("set-base ACTOR ATTRIBUTE V", "Sets a base value"),
    form("add-tag ACTOR TAG [replicate]", "Adds a loose tag"),
    form("remove-tag ACTOR TAG", "Removes a loose tag"),
    form("apply ACTOR EFFECT [level=N] [source=ACTOR] [Name=V]...", "Applies an effect"),
    form("remove ACTOR EFFECT [stacks=N]", "Removes every applied instance"),
    form("dispel ACTOR TAG", "Removes applied effects with a tag"),
    form("learn ACTOR ABILITY [level=N]", "Gives an ability"),
    form("forget ACTOR ABILITY", "Takes a learned ability away"),
    form("activate ACTOR ABILITY [target=ACTOR]... [item=ITEM]", "Starts an ability"),
    form("cancel ACTOR ABILITY", "Ends every run of an ability"),
    form("event ACTOR TAG [other=ACTOR] [magnitude=V]", "Sends a gameplay event"),
    form("reload", "Saves the realm, and goes on from the save"),
    form("save NAME [ACTOR]", "Saves; a name with a dot is a file"),
    form("load NAME", "Goes back to a realm's save"),
    form("restore ACTOR NAME [missing=remove|keep]", "Puts an actor's save on an actor"),
    form("import ACTOR NAME", "The same, with new item ids"),
    form("connect CLIENT [ACTOR]...", "Adds a client, for `@CLIENT COMMAND`"),
    form("sync", "Exchanges messages until all is quiet"),
    form("get [@CLIENT] QUERY", "Prints a value"),
    form("expect [@CLIENT] QUERY = VALUE", "Checks a value"),
    form("refuse REASON COMMAND", "Checks that a command is refused"),
    form("show ACTOR", "Prints all that an actor has"),
    form("explain ACTOR ATTRIBUTE", "Prints how a value comes about"),
    form("why ITEM", "Prints how each grant of an item stands"),
    form("preview COMMAND", "Prints what a command would change"),
];

pub(crate) const QUERIES: &[Form] = &[
    form("attr ACTOR ATTRIBUTE", "The current value"),
    form("base ACTOR ATTRIBUTE", "The base value"),
    form("tag ACTOR TAG", "How many times it has the tag"),
    form("effects ACTOR EFFECT", "Instances"),
    form("in-force ACTOR EFFECT", "Instances that are not suppressed"),
    form("stacks ACTOR EFFECT", "The stacks of all instances"),
    form("remaining ACTOR EFFECT", "Seconds left on the longest"),
    form("effect-source ACTOR EFFECT", "The item or set behind the newest"),
    form("abilities ACTOR ABILITY", "Specs"),
    form("running ACTOR ABILITY", "Activations"),
    form("cooldown ACTOR ABILITY", "Seconds until it is ready"),
    form("level ACTOR ABILITY", "The level of the best spec"),
    form("source ACTOR ABILITY", "The item or set behind the best spec"),
    form("count CONTAINER DEFINITION", "Units directly in it"),
    form("piles CONTAINER", "Piles directly in it"),
    form("capacity CONTAINER", "Slots"),
    form("overflow CONTAINER", "Piles past its capacity"),
    form("weight CONTAINER", "The weight of all that it bears"),
    form("place ITEM", "Where a pile is"),
    form("units ITEM", "How many units it has"),
    form("state ITEM", "Its equipment state"),
    form("counter ITEM COUNTER", "One of its counters"),
    form("events ACTOR KIND", "How many there have been"),
];
