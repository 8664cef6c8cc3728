//! Finding the channels of one scene by name.

use rccars_formats::Warnings;
use rccars_formats::scene::{Node, Typed};

use super::Channel;
use crate::Bank;

pub(crate) struct Rack<'a> {
    pub(crate) bank: &'a Bank,
    pub(crate) warnings: &'a mut Warnings,
    path: &'static str,
    root: Option<Node>,
}

impl<'a> Rack<'a> {
    pub(crate) fn open(path: &'static str, bank: &'a Bank, warnings: &'a mut Warnings) -> Self {
        Self {
            root: bank.scene(path, warnings).map(|scene| scene.root),
            bank,
            warnings,
            path,
        }
    }

    /// Like [`channel`](Self::channel), for a caller that picks from `count` sounds by index.
    pub(crate) fn channel_of(&mut self, name: &str, count: usize) -> Channel {
        let channel = self.channel(name);
        self.note_gaps(&channel, channel.entries.len()..count);
        channel
    }

    /// Like [`channel`](Self::channel), for a caller that picks these sounds by name.
    pub(crate) fn channel_with<'s>(
        &mut self,
        name: &str,
        sounds: impl IntoIterator<Item = &'s str>,
    ) -> Channel {
        let channel = self.channel(name);
        self.note_gaps(
            &channel,
            sounds
                .into_iter()
                .filter(|sound| channel.index_of(sound).is_none()),
        );
        channel
    }

    fn note_gaps(&mut self, channel: &Channel, gaps: impl Iterator<Item = impl std::fmt::Display>) {
        // An absent channel has had its warning.
        for sound in gaps.filter(|_| !channel.name.is_empty()) {
            let (path, name) = (self.path, &channel.name);
            self.warnings.warn(format_args!(
                "{path}: the channel `{name}` has no sound {sound}; it is silent"
            ));
        }
    }

    /// A new copy of the channel `name`; a silent one, with a warning, if the scene lacks it.
    pub(crate) fn channel(&mut self, name: &str) -> Channel {
        let Some(root) = &self.root else {
            return Channel::default();
        };
        let named = root
            .walk()
            .filter(|node| node.is_named(name))
            .find_map(Typed::new);
        named
            .map(|channel| Channel::load(channel, self.bank, self.warnings))
            .unwrap_or_else(|| {
                self.warnings.warn(format_args!(
                    "{} has no sound channel `{name}`; it is silent",
                    self.path
                ));
                Channel::default()
            })
    }
}

#[cfg(test)]
mod tests {
    use rccars_formats::scene::{Scene, Sound, SoundChannel};
    use rccars_formats::{Install, MemorySource};

    use super::*;

    #[test]
    fn a_sound_that_its_channel_lacks_is_a_warning_at_load() {
        let horn = Node::sound_channel("horn", SoundChannel::default())
            .with_child(Node::sound("EnterDlg", Sound::default()));
        let files = MemorySource::new().with("a.sb", Scene::new([horn]).to_bytes());
        let mut warnings = Warnings::new();
        let bank = Bank::open(&Install::from_source(files.unwrap()), &mut warnings);
        let mut rack = Rack::open("a.sb", &bank, &mut warnings);
        rack.channel_of("horn", 2);
        rack.channel_with("horn", ["enterdlg", "toot"]);
        rack.channel_of("bell", 2);
        assert_eq!(
            Vec::from_iter(warnings.iter()),
            [
                "a.sb: the channel `horn` has no sound 1; it is silent",
                "a.sb: the channel `horn` has no sound toot; it is silent",
                "a.sb has no sound channel `bell`; it is silent",
            ]
        );
    }
}
