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
    // Finding where a form's word ends takes longer than ruling it out by its start.
    let starts_alike = |form: &&Form| {
        form.usage
            .as_bytes()
            .get(..word.len())
            .is_some_and(|it| it.eq_ignore_ascii_case(word.as_bytes()))
    };
    forms.iter().filter(starts_alike).find(|form| form.word().len() == word.len())
}

const fn form(usage: &'static str, summary: &'static str) -> Form {
    Form { usage, summary }
}

#[rustfmt::skip]
pub(crate) const COMMANDS: &[Form] = &[
    form("use PATH", "Takes the content from a pack"),
    form("seed N", "Starts the random numbers again"),
    form("tick SECONDS", "Lets time pass"),
    form("wait-for ACTOR ABILITY", "Lets time pass until a cooldown is over"),
    form("spawn LABEL ARCHETYPE", "Makes an actor"),
    form("despawn ACTOR", "Removes an actor and what it carries"),
    form("respawn ACTOR", "Starts an actor over, with its progress, and full health and stamina"),
    form("change-level [ACTOR]...", "Removes every other actor, and starts these over"),
    form("set-archetype ACTOR ARCHETYPE", "Names its archetype, and gives what it lacks"),
    form("link OWNER ACTOR", "Makes an owner's items grant to an actor"),
    form("unlink OWNER", "Makes an owner's items grant to nobody"),
    form("end-play ACTOR", "Revokes all of an actor's grants"),
    form("begin-play ACTOR", "Derives them again"),
    form("reconcile ACTOR", "Works out its grants from scratch"),
    form("give PLACE DEFINITION [xN] [Counter=V]... [as LABEL]", "Makes items"),
    form("label CONTAINER DEFINITION as LABEL", "Labels the oldest such pile in it"),
    form("move ITEM PLACE", "Moves a whole pile, and never merges"),
    form("transfer ITEM CONTAINER [partial]", "Moves a pile, topping up alike ones"),
    form("equip ITEM PLACE [partial]", "Moves a pile, and stows what is in the way"),
    form("transfer-all CONTAINER CONTAINER [alike]", "Moves as much of each pile as fits"),
    form("sort CONTAINER", "Merges alike piles, and puts them in order"),
    form("swap ITEM ITEM", "Exchanges two piles"),
    form("split ITEM N PLACE as LABEL", "Takes units to a new pile"),
    form("merge ITEM ITEM", "Moves units from the first to the second"),
    form("destroy ITEM [xN]", "Removes a pile, or some of its units"),
    form("take CONTAINER DEFINITION xN", "Removes units, oldest first"),
    form("set-state ITEM STATE|none", "Gives a pile a state of its own"),
    form("set-tags ITEM [TAG]...", "Replaces a pile's dynamic tags"),
    form("set-counter ITEM COUNTER V|none", "Sets or removes a counter"),
    form("add-counter ITEM COUNTER N", "Adds to a counter"),
    form("add-affix ITEM AFFIX [Roll=V]...", "Adds an affix, and draws its other rolls"),
    form("remove-affix ITEM AFFIX", "Takes an affix off"),
    form("roll ITEM RARITY [level=N]", "Sets a rarity, and draws new affixes"),
    form("select PLACE", "Selects a slot, or none"),
    form("begin", "Gathers item commands in a transaction"),
    form("commit", "Runs them, all or none"),
    form("best CONTAINER FORMULA", "Puts on the gear that makes a formula highest"),
    form("drop CONTAINER TABLE [level=N] [for=ACTOR] [as LABEL]", "Rolls a loot table into a container"),
    form("drop-on-ground ITEM [as LABEL]", "Drops a pile into a new actor, which goes once it is empty"),
    form("craft CONTAINER RECIPE [xN] [on=ITEM] [item=ITEM]...", "Follows a recipe"),
    form("buy SHOP WHAT CONTAINER [xN] [item=ITEM]... [as LABEL]", "Buys a pile or a definition"),
    form("sell SHOP ITEM CONTAINER [xN]", "Sells a pile, or some of its units"),
    form("trade CONTAINER CONTAINER", "Opens a trade between their owners"),
    form("offer ITEM [xN]", "Puts a pile into its owner's offer"),
    form("withdraw ITEM", "Takes it out again"),
    form("accept ACTOR", "Accepts the offers; the second exchanges them"),
    form("decline ACTOR", "Ends a trade"),
    form("set-base ACTOR ATTRIBUTE V", "Sets a base value"),
    form("add-tag ACTOR TAG [replicate|replicate=all]", "Adds a loose tag"),
    form("remove-tag ACTOR TAG", "Removes a loose tag"),
    form("apply ACTOR EFFECT [level=N] [source=ACTOR] [Name=V]...", "Applies an effect"),
    form("remove ACTOR EFFECT [stacks=N]", "Removes every applied instance"),
    form("dispel ACTOR TAG", "Removes applied effects with a tag"),
    form("learn ACTOR ABILITY [level=N]", "Gives an ability"),
    form("forget ACTOR ABILITY", "Takes a learned ability away"),
    form("activate ACTOR ABILITY [target=ACTOR]... [item=ITEM]", "Starts an ability"),
    form("cancel ACTOR ABILITY", "Ends every run of an ability"),
    form("event ACTOR TAG [other=ACTOR] [magnitude=V] [tag=TAG]...", "Sends a gameplay event"),
    form("reload", "Saves the realm, and goes on from the save"),
    form("save NAME [ACTOR]", "Saves; a name with a dot is a file"),
    form("load NAME", "Goes back to a realm's save"),
    form("restore ACTOR NAME [missing=remove|keep]", "Puts an actor's save on an actor"),
    form("import ACTOR NAME", "The same, with new item ids"),
    form("connect CLIENT [ACTOR]...", "Adds a client, for `@CLIENT COMMAND`"),
    form("sync", "Exchanges messages until all is quiet"),
    form("get [@CLIENT] QUERY", "Prints a value"),
    form("expect [@CLIENT] QUERY = VALUE", "Checks a value; also !=, <, <=, > and >="),
    form("record NAME [@CLIENT] QUERY", "Notes a number for `panoply simulate`"),
    form("let NAME = WORD", "Makes $NAME stand for a word"),
    form("repeat N", "Runs the lines up to `end` N times"),
    form("until [@CLIENT] QUERY = VALUE", "Runs the lines up to `end` until that holds"),
    form("end", "Closes a `repeat` or an `until`"),
    form("refuse REASON COMMAND", "Checks that a command is refused"),
    form("show ACTOR", "Prints all that an actor has"),
    form("explain ACTOR ATTRIBUTE [for TAG...]", "Prints how a value comes about"),
    form("why ITEM", "Prints how each grant of an item stands"),
    form("describe [@CLIENT] ITEM|DEFINITION [for=ACTOR]", "Prints a tooltip"),
    form("try-on [@CLIENT] ITEM|DEFINITION PLACE", "Prints what wearing it there would change"),
    form("preview COMMAND", "Prints what a command would change"),
];

pub(crate) const QUERIES: &[Form] = &[
    form("archetype ACTOR", "What it was spawned from"),
    form("attr ACTOR ATTRIBUTE [for TAG...]", "The current value, or a read with those tags"),
    form("base ACTOR ATTRIBUTE", "The base value"),
    form("tag ACTOR TAG", "How many times it has the tag"),
    form("effects ACTOR EFFECT", "Instances"),
    form("in-force ACTOR EFFECT", "Instances that are not suppressed"),
    form("stacks ACTOR EFFECT", "The stacks of all instances"),
    form("absorb ACTOR", "What its pools in force can take"),
    form("remaining ACTOR EFFECT", "Seconds or events left on the longest"),
    form("effect-source ACTOR EFFECT", "The item or set behind the newest"),
    form("abilities ACTOR ABILITY", "Specs"),
    form("running ACTOR ABILITY", "Activations"),
    form("cooldown ACTOR ABILITY", "Seconds or events until it is ready"),
    form("charges ACTOR ABILITY", "How many charges are left"),
    form("level ACTOR ABILITY", "The level of the best spec"),
    form("source ACTOR ABILITY", "The item or set behind the best spec"),
    form("count CONTAINER DEFINITION", "Units directly in it"),
    form("piles CONTAINER", "Piles directly in it"),
    form("capacity CONTAINER", "Slots or cells"),
    form("free CONTAINER", "Free slots or cells"),
    form("overflow CONTAINER", "Piles past its capacity"),
    form("weight CONTAINER", "The weight of all that it bears"),
    form("place ITEM", "Where a pile is"),
    form("units ITEM", "How many units it has"),
    form("state ITEM", "Its equipment state"),
    form("counter ITEM COUNTER", "One of its counters"),
    form("stat ITEM STAT", "One of its stats"),
    form("name ITEM", "Its name for players"),
    form("description ITEM", "Its description, with the numbers"),
    form("rarity ITEM", "Its rarity"),
    form("affixes ITEM", "How many affixes it has"),
    form("affix ITEM AFFIX", "1 if it has the affix, or 0"),
    form("roll ITEM AFFIX ROLL", "One roll of an affix"),
    form("usable ITEM", "1 if its `requires` is met, or 0"),
    form("tried ITEM PLACE ATTRIBUTE", "The value if the item were worn there"),
    form("craftable CONTAINER RECIPE", "How often it could be crafted"),
    form("price SHOP WHAT CONTAINER", "What one unit would cost"),
    form("proceeds SHOP ITEM CONTAINER", "What the pile would earn"),
    form("trade ACTOR", "`none`, `open` or `accepted`"),
    form("events ACTOR KIND", "How many there have been"),
    form("time", "The sum of all ticks, in seconds"),
];
