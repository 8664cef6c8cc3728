//! The report of `check` as text.

use std::fmt::{self, Display};

use rccars_formats::Printable;

use super::race::{self, RaceFacts};
use super::scene::SceneFacts;
use super::{Check, TextureCounts};

impl Display for Check {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self {
            version,
            platform,
            edition,
            files,
            ..
        } = self;
        writeln!(f, "rcinfo {version} on {platform}")?;
        writeln!(
            f,
            "Install: {edition}, {files} files; languages: {}",
            listed(&self.languages)
        )?;

        writeln!(f, "\n{:<28}{:>8}{:>8}", "Format", "read", "failed")?;
        for (format, tally) in &self.formats {
            writeln!(f, "{format:<28}{:>8}{:>8}", tally.read, tally.failed)?;
        }
        writeln!(
            f,
            "Without a reader: {}",
            listed(
                self.unread
                    .iter()
                    .map(|(extension, count)| format!("{count} .{extension}"))
            )
        )?;

        let TextureCounts {
            opaque,
            cut_out,
            translucent,
            by_format,
        } = &self.textures;
        let total = opaque + cut_out + translucent;
        writeln!(
            f,
            "\n{total} textures in the archive: {opaque} opaque, {cut_out} cut-out, {translucent} translucent"
        )?;
        writeln!(
            f,
            "Pixel formats: {}",
            listed(
                by_format
                    .iter()
                    .map(|(format, count)| format!("{count} {format}"))
            )
        )?;

        writeln!(
            f,
            "\n{:<28}{}",
            format!("{} scenes", self.scenes.len()),
            SceneFacts::HEADINGS
        )?;
        for (path, facts) in &self.scenes {
            writeln!(f, "{:<28}{facts}", Printable(path))?;
        }

        writeln!(f)?;
        self.write_findings(f)
    }
}

impl Check {
    /// The part of the report that concerns a modder.
    pub(in crate::data) fn write_findings(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for facts in &self.mods {
            writeln!(f, "{facts}")?;
        }
        writeln!(f, "{:<28}{}", "Race", RaceFacts::HEADINGS)?;
        for (track, facts) in &self.races {
            writeln!(f, "{track:<28}{facts}")?;
        }

        if !self.added_cars.is_empty() {
            writeln!(f, "\n{:<28}m in 5 s", "Added car")?;
        }
        for (car, distance) in &self.added_cars {
            writeln!(f, "{:<28}{:>8}", Printable(car), race::metres(*distance))?;
        }
        for (heading, lines) in [
            ("Notes", &self.notes),
            ("Fallbacks", &self.fallbacks),
            ("Failures", &self.failures),
        ] {
            writeln!(f, "\n{heading}: {}", lines.len())?;
            for line in lines {
                writeln!(f, "  {}", Printable(line))?;
            }
        }
        Ok(())
    }
}

fn listed(items: impl IntoIterator<Item = impl Display>) -> String {
    let items: Vec<_> = items
        .into_iter()
        .map(|item| Printable(item).to_string())
        .collect();
    if items.is_empty() {
        "none".to_owned()
    } else {
        items.join(", ")
    }
}
