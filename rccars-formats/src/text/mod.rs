//! The game's texts: `Language/Game/<language>.tbl` and `Language/System/<language>.tbl`.
//!
//! ```
//! use rccars_formats::text::{CodePage, Table, fill};
//!
//! let page = CodePage::of_language("polish");
//! let mut table = Table::new(b"Polish");
//! table.texts.insert(20106, page.encode("%s kończy wyścig")?);
//!
//! let read = Table::parse(&table.to_bytes()?)?;
//! let template = page.decode(&read.texts[&20106]);
//! assert_eq!(fill(&template, &[&"Doc"]).to_string(), "Doc kończy wyścig");
//! # Ok::<(), rccars_formats::Error>(())
//! ```

mod code_page;
mod language;
mod table;
mod template;

pub use code_page::CodePage;
pub use language::Language;
pub use table::Table;
pub use template::fill;
