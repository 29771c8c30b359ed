//! Puts a question to the server's realm or to a replica's, and checks the answer.

use definition_kit::__private::NewUnknownName;
use panoply::command::{CommandError, Query};
use panoply::{ActorView, Realm, UnknownName};

use super::Fault;
use super::answer::Answer;
use super::session::Session;
use super::statement::{Question, Subject};
use crate::report;

impl Session {
    /// A scenario reads whatever is gone or unknown as absent.
    pub(super) fn answer(&self, question: &Question) -> Result<Answer, Fault> {
        let ((realm, events), labels) = (self.asked(question)?, &self.world.labels);
        Ok(match &question.subject {
            Subject::Events { actor, kind } => {
                Answer::Whole(events.count(labels.actor(actor), kind).into())
            }
            Subject::Realm(phrase) => {
                let (query, _) = phrase.query(&self.world);
                Answer::of(query.run(realm).unwrap_or_else(|_| query.when_absent()), realm, labels)
            }
        })
    }

    /// What helps to see why the answer is not the expected one.
    pub(super) fn background(&self, question: &Question) -> Result<String, Fault> {
        let Subject::Realm(phrase) = &question.subject else { return Ok(String::new()) };
        let ((query, findings), (realm, _)) = (phrase.query(&self.world), self.asked(question)?);
        Ok(match (&query, query.run(realm)) {
            (_, Err(error @ (CommandError::UnknownName(_) | CommandError::Container(_)))) => {
                report::note(&error.to_string())
            }
            (Query::Attribute(it) | Query::Base(it), _) => {
                report::explain(realm, &self.world.labels, &findings.actor_label, &it.name)
            }
            _ => misspelling(&query, realm)
                .map(|it| report::note(&it.to_string()))
                .unwrap_or_default(),
        })
    }
}

/// Tags and counters need no definition, so a likely slip is judged by those that are there.
fn misspelling(query: &Query, realm: &Realm) -> Option<UnknownName> {
    let catalog = realm.system().catalog();
    match query {
        Query::Tag(tag) if catalog.tags().get(&tag.name).is_none() => {
            let held = realm.actor(tag.actor).into_iter().flat_map(ActorView::tags);
            Some(UnknownName::new("tag", &tag.name, held.map(|(tag, _)| catalog.tags().name(tag))))
        }
        Query::Counter { item, name } => {
            let item = realm.inventory().item(*item).filter(|item| item.counter(name).is_none())?;
            let held = item.counters().iter().map(|&(held, _)| catalog.value_names().name(held));
            Some(UnknownName::new("counter", name, held))
        }
        _ => None,
    }
}
