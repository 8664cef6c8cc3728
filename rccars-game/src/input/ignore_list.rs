//! The devices that a launcher tells games to leave alone. Steam Input hides the real pad this
//! way, as it offers a virtual one in its place.

/// A USB vendor and product.
pub(super) type DeviceId = [u16; 2];

const STEAM_VIRTUAL_PAD: DeviceId = [0x28de, 0x11ff];

#[derive(Debug, Default)]
pub(super) struct IgnoreList {
    ignored: Vec<DeviceId>,
    /// If this list is not empty, every device that is not in it is ignored.
    only: Vec<DeviceId>,
    allows_steam_pad: bool,
}

impl IgnoreList {
    /// Reads SDL's variables through `variable`.
    pub(super) fn new(variable: impl Fn(&str) -> Option<String>) -> Self {
        let list = |name| parse(&variable(name).unwrap_or_default());
        Self {
            ignored: list("SDL_GAMECONTROLLER_IGNORE_DEVICES"),
            only: list("SDL_GAMECONTROLLER_IGNORE_DEVICES_EXCEPT"),
            allows_steam_pad: variable("SDL_GAMECONTROLLER_ALLOW_STEAM_VIRTUAL_GAMEPAD").as_deref()
                == Some("1"),
        }
    }

    pub(super) fn ignores(&self, device: DeviceId) -> bool {
        if device == STEAM_VIRTUAL_PAD && self.allows_steam_pad {
            false
        } else if self.only.is_empty() {
            self.ignored.contains(&device)
        } else {
            !self.only.contains(&device)
        }
    }
}

/// The pairs in a list such as `0x045e/0x028e,0x054c/0x05c4`.
fn parse(list: &str) -> Vec<DeviceId> {
    let number = |text: &str| u16::from_str_radix(text.trim().trim_start_matches("0x"), 16).ok();
    let pair = |entry: &str| {
        let (vendor, product) = entry.split_once('/')?;
        Some([number(vendor)?, number(product)?])
    };
    list.split(',').filter_map(pair).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_variables_hide_the_pads_that_they_name_or_all_others() {
        let ignored = |variables: &[(&str, &str)]| {
            let list = IgnoreList::new(|name| {
                let name = name.strip_prefix("SDL_GAMECONTROLLER_")?;
                variables
                    .iter()
                    .find(|(other, _)| *other == name)
                    .map(|(_, value)| (*value).to_owned())
            });
            [[0x045e, 0x028e], [0x054c, 0x05c4], STEAM_VIRTUAL_PAD]
                .map(|device| list.ignores(device))
        };
        assert_eq!(ignored(&[]), [false; 3]);
        assert_eq!(
            ignored(&[("IGNORE_DEVICES", "junk,0x1/0x2, 0x054C/0x05c4,")]),
            [false, true, false]
        );
        let nothing = ("IGNORE_DEVICES_EXCEPT", "0x0000/0x0000");
        assert_eq!(ignored(&[nothing]), [true; 3]);
        assert_eq!(
            ignored(&[nothing, ("ALLOW_STEAM_VIRTUAL_GAMEPAD", "1")]),
            [true, true, false]
        );
    }
}
