//! The desktop's clipboard.

use std::sync::mpsc::{Receiver, Sender, channel};

use crate::game::ClipboardRequest;
use crate::input::{ClipboardReply, Input};

/// A thread of its own talks to the desktop, which may take seconds to answer.
#[derive(Default)]
pub(super) struct Clipboard {
    /// Started by the first request.
    worker: Option<(Sender<ClipboardRequest>, Receiver<ClipboardReply>)>,
}

impl Clipboard {
    pub(super) fn ask(&mut self, request: ClipboardRequest) {
        // Sending fails only after a panic of the worker, which has been reported.
        let _ = self.worker.get_or_insert_with(start_worker).0.send(request);
    }

    /// The next answer.
    pub(super) fn poll(&self) -> Option<Input> {
        let (_, replies) = self.worker.as_ref()?;
        replies.try_recv().ok().map(Input::Clipboard)
    }
}

fn start_worker() -> (Sender<ClipboardRequest>, Receiver<ClipboardReply>) {
    let (requests, queue) = channel();
    let (answers, replies) = channel();
    std::thread::spawn(move || {
        // On Linux, what was copied can be pasted only for as long as this lives.
        let mut clipboard = arboard::Clipboard::new().map_err(|error| error.to_string());
        for request in queue {
            let reply = match &mut clipboard {
                Ok(clipboard) => serve(clipboard, request).map_err(|error| error.to_string()),
                Err(cause) => Err(cause.clone()),
            };
            if answers
                .send(reply.unwrap_or_else(ClipboardReply::Failed))
                .is_err()
            {
                return;
            }
        }
    });
    (requests, replies)
}

fn serve(
    clipboard: &mut arboard::Clipboard,
    request: ClipboardRequest,
) -> Result<ClipboardReply, arboard::Error> {
    match request {
        ClipboardRequest::Copy(text) => clipboard.set_text(text).map(|()| ClipboardReply::Copied),
        ClipboardRequest::Paste => match clipboard.get_text() {
            Err(arboard::Error::ContentNotAvailable) => Ok(ClipboardReply::Pasted(String::new())),
            text => text.map(ClipboardReply::Pasted),
        },
    }
}
