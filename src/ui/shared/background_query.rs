//! A panel's latest question, answered on another thread and kept while it stays the same.

use std::time::Duration;

use super::background_task::BackgroundTask;

pub struct BackgroundQuery<Q, A> {
    pending: Option<BackgroundTask<(Q, A)>>,
    last: Option<(Q, A)>,
}

impl<Q, A> Default for BackgroundQuery<Q, A> {
    fn default() -> Self {
        Self { pending: None, last: None }
    }
}

impl<Q: PartialEq + Send + 'static, A: Send + 'static> BackgroundQuery<Q, A> {
    /// Asks a question. While one search runs, later questions wait, and only the last is answered.
    ///
    /// `prepare` copies what the search needs, and so is called only for a new question.
    pub fn ask<Search: FnOnce(&Q) -> A + Send + 'static>(
        &mut self,
        ctx: &egui::Context,
        question: Q,
        patience: Duration,
        prepare: impl FnOnce() -> Search,
    ) {
        self.collect(Duration::ZERO);
        if self.pending.is_none() && self.answer_to(&question).is_none() {
            let search = prepare();
            self.pending = Some(BackgroundTask::start(move || {
                let answer = search(&question);
                (question, answer)
            }));
            self.collect(patience);
        }
        if self.pending.is_some() {
            ctx.request_repaint();
        }
    }

    /// The latest answer, which is to an earlier question until the present one's is back.
    pub fn latest(&self) -> Option<&A> {
        self.last.as_ref().map(|it| &it.1)
    }

    pub fn answer_to(&mut self, question: &Q) -> Option<&mut A> {
        self.last.as_mut().filter(|it| it.0 == *question).map(|it| &mut it.1)
    }

    fn collect(&mut self, patience: Duration) {
        if let Some(answered) = self.pending.as_mut().and_then(|it| it.collect(patience)) {
            (self.last, self.pending) = (Some(answered), None);
        }
    }
}

#[cfg(test)]
mod tests {
    use std::sync::mpsc::channel;

    use super::*;

    #[test]
    fn questions_during_a_search_do_not_wait_and_only_the_last_is_answered_and_once() {
        let (ctx, mut query) = (egui::Context::default(), BackgroundQuery::default());
        let (release, held) = channel();
        query.ask(&ctx, 1, Duration::ZERO, || move |_: &i32| held.recv().unwrap());
        let mut searches = 0;
        let mut ask = |query: &mut BackgroundQuery<i32, i32>, question| {
            query.ask(&ctx, question, Duration::MAX, || {
                searches += 1;
                |it: &i32| 10 * it
            });
            query.last
        };
        assert_eq!([2, 3].map(|it| ask(&mut query, it)), [None; 2]);
        release.send(10).unwrap();
        query.collect(Duration::MAX);
        assert_eq!(query.last, Some((1, 10)));
        assert_eq!([3, 3].map(|it| ask(&mut query, it)), [Some((3, 30)); 2]);
        assert_eq!(searches, 1);
    }
}
