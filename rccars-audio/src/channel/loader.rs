//! Finding the channels of one scene by name.

use rccars_formats::Warnings;
use rccars_formats::scene::{Node, Typed};

use super::Channel;
use crate::Bank;

/// Loads channels from one scene, and warns about whatever the scene lacks.
pub(crate) struct ChannelLoader<'a> {
    pub(crate) bank: &'a Bank,
    pub(crate) warnings: &'a mut Warnings,
    path: &'static str,
    root: Option<Node>,
}

impl<'a> ChannelLoader<'a> {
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
        self.warn_of_missing(&channel, channel.entries.len()..count);
        channel
    }

    /// Like [`channel`](Self::channel), for a caller that picks these sounds by name.
    pub(crate) fn channel_with<'s>(
        &mut self,
        name: &str,
        sounds: impl IntoIterator<Item = &'s str>,
    ) -> Channel {
        let channel = self.channel(name);
        self.warn_of_missing(
            &channel,
            sounds
                .into_iter()
                .filter(|sound| channel.index_of(sound).is_none()),
        );
        channel
    }

    fn warn_of_missing(
        &mut self,
        channel: &Channel,
        missing: impl Iterator<Item = impl std::fmt::Display>,
    ) {
        // A channel without a name is absent, and there has been a warning about that already.
        if channel.name.is_empty() {
            return;
        }
        let path = self.path;
        let name = &channel.name;
        for sound in missing {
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
        let mut named = root.walk().filter(|node| node.is_named(name));
        let Some(channel) = named.find_map(Typed::new) else {
            self.warnings.warn(format_args!(
                "{} has no sound channel `{name}`; it is silent",
                self.path
            ));
            return Channel::default();
        };
        Channel::load(channel, self.bank, self.warnings)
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
        let mut loader = ChannelLoader::open("a.sb", &bank, &mut warnings);
        loader.channel_of("horn", 2);
        loader.channel_with("horn", ["enterdlg", "toot"]);
        loader.channel_of("bell", 2);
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
