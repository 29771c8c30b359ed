//! Takes the words of one line, each as what a command wants there.

use std::collections::VecDeque;
use std::path::PathBuf;

use definition_kit::nearest;
use gameplay_tags::__private::{NameMap, same_name};
use panoply::command::ContainerPath;
use panoply::{
    ActorId, Cell, ContainerId, ContainerRef, ItemId, ItemRef, Place, SlotRef, Turn, owner_of,
};

use super::{Parsed, Phrase, Scope};
use crate::scenario::Refusal;
use crate::scenario::syntax::{self, Form};
use crate::scenario::words::Word;
use crate::scenario::world::World;

pub(super) struct Arguments<'a> {
    pub(super) line: &'a str,
    pub(super) line_number: usize,
    pub(super) words: VecDeque<Word>,
    pub(super) scope: &'a mut Scope,
    /// How what is being read is written, for messages.
    pub(super) usage: &'static str,
    /// A line that expects `no_such_item` or the like may well name what never was.
    pub(super) allows_unknown_labels: bool,
    /// The labels in whose `X.contents` X is an actor.
    pub(super) actors_with_contents: Vec<String>,
    /// Where labels get their ids. While a line is only checked there is none, and any id will do.
    pub(super) world: Option<&'a World>,
    /// The labels that earlier operations of the same transaction give, with their numbers.
    pub(super) results: &'a [(String, usize)],
    pub(super) findings: Findings,
}

/// What reading a line has found, apart from its command or query.
#[derive(Default)]
pub(crate) struct Findings {
    /// The label for the actor or the pile that it makes.
    pub(crate) new_label: Option<String>,
    /// The last actor that it names, as the line spells it.
    pub(crate) actor_label: String,
    /// The first label whose thing is gone, or number that is out of range. Such a line is not
    /// malformed: it is refused when it is played, as a game's call would be.
    pub(crate) refusal: Option<Refusal>,
}

/// A whole number of any size, or `None` for `nan` and `inf`.
pub(super) type Whole = Option<i128>;

impl<'a> Arguments<'a> {
    pub(super) fn new(line: &'a str, words: VecDeque<Word>, scope: &'a mut Scope) -> Self {
        Self {
            line,
            line_number: 0,
            words,
            scope,
            usage: "COMMAND",
            allows_unknown_labels: false,
            actors_with_contents: Vec::new(),
            world: None,
            results: &[],
            findings: Findings::default(),
        }
    }

    /// The words that were `ahead` before a command or a query was read, to be read again later.
    pub(super) fn phrase(&self, ahead: VecDeque<Word>) -> Phrase {
        Phrase {
            line: self.line_number,
            words: ahead,
            actors_with_contents: self.actors_with_contents.clone(),
        }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.words.is_empty()
    }

    pub(super) fn finish(&self) -> Parsed<()> {
        self.words.front().map_or(Ok(()), |word| Err(self.unexpected(&word.text)))
    }

    pub(super) fn unexpected(&self, word: &str) -> String {
        format!("`{word}` does not belong here; write `{}`", self.usage)
    }

    pub(super) fn missing(&self, what: &str) -> String {
        format!("{what} is missing; write `{}`", self.usage)
    }

    // Words

    pub(super) fn word(&mut self, what: &str) -> Parsed<String> {
        let word = self.words.pop_front_if(|word| !word.is_equals);
        word.map(|word| word.text).ok_or_else(|| self.missing(what))
    }

    /// The word of a command or a query.
    pub(super) fn form(&mut self, what: &str, forms: &'static [Form]) -> Parsed<&'static str> {
        let word = self.word(&format!("the {what}"))?;
        let form = syntax::find(forms, &word)
            .ok_or_else(|| unknown(what, &word, forms.iter().map(Form::word)))?;
        self.usage = form.usage;
        Ok(form.word())
    }

    /// Takes `keyword` if it is next.
    pub(super) fn keyword(&mut self, keyword: &str) -> bool {
        self.words.pop_front_if(|word| word.text.eq_ignore_ascii_case(keyword)).is_some()
    }

    /// Takes `name=value` if that is next.
    pub(super) fn option(&mut self) -> Parsed<Option<(String, String)>> {
        if !self.words.get(1).is_some_and(|word| word.is_equals) {
            return Ok(None);
        }
        let name = self.word("a name")?;
        self.words.pop_front();
        let value = self.word(&format!("the value of `{name}`"))?;
        Ok(Some((name, value)))
    }

    /// Takes `name=value` if it is next with this name, and gives the value.
    pub(super) fn option_named(&mut self, name: &str) -> Parsed<Option<String>> {
        if !self.words.front().is_some_and(|word| word.text.eq_ignore_ascii_case(name)) {
            return Ok(None);
        }
        Ok(self.option()?.map(|(_, value)| value))
    }

    /// Takes one or more words, up to an `=` or the end of the line.
    pub(super) fn words_before_equals(&mut self, what: &str) -> Parsed<Vec<String>> {
        let mut words = vec![self.word(what)?];
        while self.words.front().is_some_and(|word| !word.is_equals) {
            words.push(self.word(what)?);
        }
        Ok(words)
    }

    /// Reads with `read` until the line ends.
    pub(super) fn rest<T>(&mut self, read: impl Fn(&mut Self) -> Parsed<T>) -> Parsed<Vec<T>> {
        std::iter::from_fn(|| (!self.is_empty()).then(|| read(self))).collect()
    }

    /// The rest of the line, so that spaces in it need no quotes.
    pub(super) fn path(&mut self) -> Parsed<PathBuf> {
        let words: Vec<_> = self.words.drain(..).collect();
        let path = match &words[..] {
            [] => return Err(self.missing("the path")),
            [only] => only.text.clone(),
            [first, .., last] => {
                self.scope.variables.fill_in(&self.line[first.span.start..last.span.end])?
            }
        };
        // Every platform takes this separator.
        Ok(path.replace('\\', "/").into())
    }

    // Numbers

    pub(super) fn number(&mut self, what: &str) -> Parsed<f64> {
        number(&self.word(what)?)
    }

    /// Takes `xN` if that is next.
    pub(super) fn units(&mut self) -> Parsed<Option<Whole>> {
        let digits = self.words.front().and_then(|word| word.text.strip_prefix(['x', 'X', '×']));
        let Some(digits) = digits.filter(|digits| number(digits).is_ok()) else { return Ok(None) };
        let units = whole(digits)?;
        self.words.pop_front();
        Ok(Some(units))
    }

    pub(super) fn amount(&mut self, number: Whole) -> u64 {
        self.narrow(number, "bad_amount", "is not a possible amount")
    }

    pub(super) fn counter(&mut self, number: Whole) -> i64 {
        self.narrow(number, "bad_value", "does not fit in a counter")
    }

    /// The level of a roll or a drop.
    pub(super) fn level(&mut self, text: &str) -> Parsed<u32> {
        Ok(self.narrow(whole(text)?, "bad_value", "is not a possible level"))
    }

    fn narrow<T: TryFrom<i128> + Default>(
        &mut self,
        n: Whole,
        reason: &'static str,
        why: &str,
    ) -> T {
        n.and_then(|number| number.try_into().ok()).unwrap_or_else(|| {
            self.findings.refusal.get_or_insert(match n {
                Some(number) => Refusal::new(reason, format!("{number} {why}")),
                None => Refusal::new("bad_value", "a value is not a finite number"),
            });
            T::default()
        })
    }

    // Labels

    pub(super) fn actor_label(&mut self) -> Parsed<String> {
        let label = self.word("an actor")?;
        self.known_actor(label)
    }

    pub(super) fn item_label(&mut self) -> Parsed<String> {
        let label = self.word("an item")?;
        self.known_item(label)
    }

    pub(super) fn actor(&mut self) -> Parsed<ActorId> {
        self.actor_label().map(|label| self.live_actor(label))
    }

    pub(super) fn live_actor(&mut self, label: String) -> ActorId {
        let (id, gone) =
            (self.actor_id(&label), self.world.and_then(|it| it.live_actor(&label).err()));
        self.findings.refusal = self.findings.refusal.take().or(gone);
        self.findings.actor_label = label;
        id
    }

    fn actor_id(&self, label: &str) -> ActorId {
        self.world.map_or(0.into(), |world| world.labels.actor(label))
    }

    pub(super) fn item_id(&self, label: &str) -> ItemId {
        self.world.map_or(ItemId::new(0), |world| world.labels.item(label))
    }

    pub(super) fn item(&mut self) -> Parsed<ItemRef> {
        self.item_label().map(|label| self.item_ref(&label))
    }

    fn item_ref(&self, label: &str) -> ItemRef {
        let result = self.results.iter().rfind(|result| same_name(&result.0, label));
        result.map_or_else(|| self.item_id(label).into(), |result| ItemRef::ResultOf(result.1))
    }

    /// Takes `@CLIENT` if that is next.
    pub(super) fn client(&mut self) -> Parsed<Option<String>> {
        let word = self.words.pop_front_if(|word| word.text.starts_with('@'));
        word.map(|word| self.known("client", &self.scope.clients, word.text[1..].into()))
            .transpose()
    }

    pub(super) fn known_actor(&self, label: String) -> Parsed<String> {
        self.known("actor labelled", &self.scope.actors, label)
    }

    pub(super) fn known_item(&self, label: String) -> Parsed<String> {
        self.known("item labelled", &self.scope.items, label)
    }

    fn known(&self, what: &str, labels: &NameMap<()>, label: String) -> Parsed<String> {
        if labels.get(&label).is_some() || self.allows_unknown_labels {
            return Ok(label);
        }
        Err(unknown(what, &label, labels.iter().map(|(label, ())| label)))
    }

    /// A label that this line gives, and that later ones find in that part of the scope.
    pub(super) fn new_label(&mut self, part: fn(&mut Scope) -> &mut NameMap<()>) -> Parsed<String> {
        let label = self.word("a label")?;
        if label.is_empty() || label.contains(['.', ':', '@']) {
            return Err(format!("`{label}` cannot be a label: use a name without `.`, `:` or `@`"));
        }
        part(self.scope).insert(&label, ());
        self.findings.new_label = Some(label.clone());
        Ok(label)
    }

    pub(super) fn place(&mut self) -> Parsed<Place> {
        let (path, slot) = self.named_place()?;
        let container = self.container_ref(path);
        Ok(slot.map_or(container.into(), |slot| container.slot(slot)))
    }

    pub(super) fn named_place(&mut self) -> Parsed<(ContainerPath, Option<SlotRef>)> {
        let word = self.word("a place")?;
        let (container, slot) = match word.split_once(':') {
            Some((_, "")) => return Err(format!("`{word}` has no slot after its colon")),
            Some((container, slot)) => (container, Some(slot)),
            None => (word.as_str(), None),
        };
        let slot = slot.map(|slot| self.slot(slot)).transpose()?;
        Ok((self.container_path(container)?, slot))
    }

    /// A number, a tag, or a cell such as `3,2@90`.
    fn slot(&mut self, text: &str) -> Parsed<SlotRef> {
        let Some((column, rest)) = text.split_once(',') else {
            return Ok(text.parse::<usize>().map_or_else(|_| text.into(), SlotRef::from));
        };
        let (row, degrees) = rest.split_once('@').unwrap_or((rest, "0"));
        let numbers = [column, row, degrees].map(|part| whole(part).ok().flatten());
        let [Some(column), Some(row), Some(degrees)] = numbers else {
            return Err(format!("`{text}` is not a cell; write `COLUMN,ROW` or `COLUMN,ROW@90`"));
        };
        // No grid reaches as far as the last number, and no turn is that large.
        let [column, row, turn] =
            [column, row, degrees].map(|it| it.try_into().unwrap_or(u16::MAX));
        let turn = Turn::try_from(turn).unwrap_or_else(|_| {
            let why = format!("a pile is turned by 90, 180 or 270 degrees, and not by {degrees}");
            self.findings.refusal.get_or_insert(Refusal::new("bad_value", why));
            Turn::None
        });
        Ok(Cell::new(column, row).turned(turn).into())
    }

    pub(super) fn container(&mut self) -> Parsed<ContainerPath> {
        let word = self.word("a container")?;
        if word.contains(':') {
            return Err(format!("`{word}` names a slot; write `{}`", self.usage));
        }
        self.container_path(&word)
    }

    fn container_path(&mut self, text: &str) -> Parsed<ContainerPath> {
        let Some((label, name)) = text.split_once('.').filter(|(_, name)| !name.is_empty()) else {
            return Err(format!(
                "`{text}` is not a container; write `ACTOR.NAME` or `ITEM.contents`"
            ));
        };
        // An actor may have a container that is called `contents`.
        if self.scope.items.get(label).is_none() && self.scope.actors.get(label).is_some() {
            self.actors_with_contents.push(label.into());
        }
        let is_of_actor = self.actors_with_contents.iter().any(|actor| actor == label);
        Ok(if !is_of_actor && name.eq_ignore_ascii_case("contents") {
            ContainerPath::ContentsOf(self.item_ref(&self.known_item(label.into())?))
        } else {
            let owner = owner_of(self.actor_id(&self.known_actor(label.into())?));
            ContainerPath::Named(owner, name.into())
        })
    }

    pub(super) fn container_ref(&self, path: ContainerPath) -> ContainerRef {
        let names = self.world.map(|it| it.realm.inventory().catalog().container_names().clone());
        match path {
            ContainerPath::ContentsOf(item) => item.contents(),
            ContainerPath::Named(owner, name) => {
                ContainerId::named(owner, names.unwrap_or_default().intern(&name)).into()
            }
        }
    }
}

pub(super) fn unknown<'a>(what: &str, name: &str, known: impl Iterator<Item = &'a str>) -> String {
    let advice = nearest(name, known).map(|near| format!("; did you mean `{near}`?"));
    format!("there is no {what} `{name}`{}", advice.unwrap_or_default())
}

/// `nan` and `inf` are numbers here, for the realm to refuse.
pub(super) fn number(text: &str) -> Parsed<f64> {
    text.parse().map_err(|_| {
        let advice = if text.contains(',') { "; write decimals with a point" } else { "" };
        format!("`{text}` is not a number{advice}")
    })
}

pub(super) fn whole(text: &str) -> Parsed<Whole> {
    if let Ok(exact) = text.parse() {
        return Ok(Some(exact));
    }
    match number(text)? {
        value if !value.is_finite() => Ok(None),
        value if value.fract() == 0.0 => Ok(Some(value as i128)),
        _ => Err(format!("`{text}` is not a whole number")),
    }
}
